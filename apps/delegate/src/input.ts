import type { Readable } from "node:stream"
import { InvalidArgumentError } from "commander"
import * as Effect from "effect/Effect"
import { attempt, type Fallible, refuse } from "./errors.ts"

/** More than any model's context holds. */
const longestTextBytes = 4 << 20

/** All of a stream as text, or an error about `what` as soon as it passes the limit. */
export const readLimited = (stream: Readable, what: string): Fallible<string> =>
  attempt(`read ${what}`, async () => {
    const parts: Array<Buffer> = []
    let size = 0
    for await (const part of stream as AsyncIterable<Buffer>) {
      size += part.length
      if (size > longestTextBytes) throw new Error(`it is over the limit of ${longestTextBytes >> 20} MB.`)
      parts.push(part)
    }
    return new TextDecoder().decode(Buffer.concat(parts))
  })

/** The text in a command's words or, with none or `-`, on standard input. */
export const textFrom = Effect.fnUntraced(function* (
  words: ReadonlyArray<string>,
  what: string,
): Effect.fn.Return<string, Error> {
  const given = words.join(" ")
  const piped = given === "-" || (words.length === 0 && !process.stdin.isTTY)
  const text = piped ? yield* readLimited(process.stdin, what) : given
  return text.trim() === "" ? yield* refuse(`Give ${what} as an argument or on standard input.`) : text
})

/** The command line, in which a last `--stdin-args` stands for a JSON array of strings on standard input. */
export const expandArguments = Effect.fnUntraced(function* (
  args: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>, Error> {
  if (args.at(-1) !== "--stdin-args" || args.includes("--")) return args
  const text = yield* readLimited(process.stdin, "the arguments")
  const more: unknown = yield* Effect.orElseSucceed(
    Effect.try((): unknown => JSON.parse(text)),
    () => undefined,
  )
  return Array.isArray(more) && more.every((item) => typeof item === "string")
    ? [...args.slice(0, -1), ...more]
    : yield* refuse('--stdin-args needs a JSON array of strings on standard input, such as ["--wait", "Fix it"].')
})

const unitSeconds: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 }

/** The seconds in `90`, `90s`, `15m`, `2h` or `7d`. */
export function parseDuration(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhd]?)$/.exec(text) ?? []
  if (amount === undefined) throw new InvalidArgumentError("Give seconds, or a time such as 90s, 15m, 2h or 7d.")
  return Number(amount) * (unitSeconds[unit] ?? 1)
}

/** Checks the form of `--model`. */
export function parseModel(text: string): string {
  if (!/^[^/#\s]+\/[^#]+(#.+)?$/.test(text)) throw new InvalidArgumentError("Give provider/model[#variant].")
  return text
}
