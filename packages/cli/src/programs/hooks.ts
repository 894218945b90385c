// Module hooks, which Node runs on a thread of their own. They load a user's TypeScript, and give every import of
// Effect or Drive the one copy that this process already runs on.
import { existsSync, readFileSync } from "node:fs"
import type { LoadHook, ResolveHook } from "node:module"
import { fileURLToPath, pathToFileURL } from "node:url"
import { type Loader, transform, type TransformFailure } from "esbuild"
import { distFile } from "../dist.ts"

const ours = /^(effect|opencode-drive)(\/|$)/
const loaders: Readonly<Record<string, Loader>> = { ts: "ts", mts: "ts", tsx: "tsx", json: "json" }

/** How TypeScript's own resolution would go on from a relative import that names no file. */
const alternatives = (specifier: string): Array<string> => [
  specifier.replace(/\.(m?)js$/, ".$1ts"),
  ...[".ts", ".tsx", ".js", "/index.ts", "/index.js"].map((ending) => specifier + ending),
]

export const resolve: ResolveHook = async (specifier, context, next) => {
  const own = ours.test(specifier) ? distFile(`host/modules/${specifier.replace(/\/index$/, "")}.js`) : undefined
  if (own !== undefined && existsSync(own))
    return { url: pathToFileURL(own).href, format: "module", shortCircuit: true }
  try {
    return await next(specifier, context)
  } catch (error) {
    const others = specifier.startsWith(".") ? alternatives(specifier) : []
    const found = others.find((other) => existsSync(new URL(other, context.parentURL)))
    if (found === undefined) throw error
    return next(found, context)
  }
}

export const load: LoadHook = async (url, context, next) => {
  const loader = url.startsWith("file:") ? loaders[new URL(url).pathname.split(".").at(-1) ?? ""] : undefined
  if (loader === undefined) return next(url, context)
  const sourcefile = fileURLToPath(url)
  const source = new TextDecoder().decode(readFileSync(sourcefile))
  const options = { loader, sourcefile: url, format: "esm", target: "node20", sourcemap: "inline" } as const
  const { code } = await transform(source, options).catch(({ errors: [first], message }: TransformFailure) => {
    throw new SyntaxError(
      first?.location ? `${sourcefile}:${first.location.line}:${first.location.column + 1}: ${first.text}` : message,
    )
  })
  return { format: "module", source: code, shortCircuit: true }
}

// Starts esbuild now, while the program is still being type-checked.
void transform("")
