import { messageOf } from "@drive/process"
import { ProviderError } from "../errors.ts"

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? ""
  const readings = [
    parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
  ]
  return readings.find((milliseconds) => milliseconds >= 0)
}

const advice: Readonly<Record<number, string>> = {
  401: " Check the API key.",
  404: " Check the model's name and the base URL.",
}

/** What an SDK threw, as a `ProviderError`. */
export function toProviderError(cause: unknown): ProviderError {
  if (cause instanceof ProviderError) return cause
  const { status, headers, error } = Object(cause) as { status?: number; headers?: Headers; error?: { error?: Error } }
  let root = cause
  while (root instanceof Error && root.cause instanceof Error) root = root.cause
  const detail = error?.error?.message === undefined ? messageOf(root) : `${status ?? ""} ${error.error.message}`.trim()
  const message = `The model request failed: ${detail.replace(/\.?$/, ".")}${advice[status ?? 0] ?? ""}`
  return new ProviderError({ message, status, retryAfterMs: retryAfterMs(headers), cause })
}
