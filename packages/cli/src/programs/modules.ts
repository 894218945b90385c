// How a user's TypeScript is found and compiled, for both kinds of module hook that Node has.
import { existsSync, readFileSync, statSync } from "node:fs"
import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from "node:module"
import { fileURLToPath, pathToFileURL } from "node:url"
import type { Loader, TransformFailure, TransformOptions, TransformResult } from "esbuild"
import { distFile } from "../dist.ts"

const ours = /^(effect|opencode-drive)(\/|$)/
const loaders: Readonly<Record<string, Loader>> = { ts: "ts", mts: "ts", tsx: "tsx", json: "json" }

/** The files that TypeScript's own resolution would try for a relative import. */
const candidates = (specifier: string): Array<string> => [
  specifier,
  specifier.replace(/\.(m?)js$/, ".$1ts"),
  ...[".ts", ".tsx", ".js", "/index.ts", "/index.js"].map((ending) => specifier + ending),
]

/** Gives every import of Effect or Drive the one copy that this process already runs on. */
export function resolveImport<Next>(
  specifier: string,
  context: ResolveHookContext,
  next: (specifier: string, context: ResolveHookContext) => Next,
): ResolveFnOutput | Next {
  const own = ours.test(specifier) ? distFile(`host/modules/${specifier.replace(/\/index$/, "")}.js`) : undefined
  if (own !== undefined && existsSync(own))
    return { url: pathToFileURL(own).href, format: "module", shortCircuit: true }
  const isFile = (path: string): boolean =>
    statSync(new URL(path, context.parentURL), { throwIfNoEntry: false })?.isFile() === true
  const found = specifier.startsWith(".") ? candidates(specifier).find(isFile) : undefined
  // Node keeps a module by its URL. So one that is loaded afresh hands its query on to the files that it imports.
  return next(found === undefined ? specifier : found + new URL(context.parentURL ?? "file:").search, context)
}

/** What to give esbuild for a module, unless Node can load it as it is. */
export function compilation(url: string): readonly [string, TransformOptions] | undefined {
  const loader = url.startsWith("file:") ? loaders[new URL(url).pathname.split(".").at(-1) ?? ""] : undefined
  if (loader === undefined) return undefined
  const source = new TextDecoder().decode(readFileSync(new URL(url)))
  return [source, { loader, sourcefile: url, format: "esm", target: "node20", sourcemap: "inline" }]
}

export const compiled = ({ code }: TransformResult): LoadFnOutput => ({
  format: "module",
  source: code,
  shortCircuit: true,
})

/** Throws esbuild's failure as one that names the file and the line. */
export function refuse(url: string, failure: unknown): never {
  const { errors, message } = failure as Partial<TransformFailure>
  const { location, text } = errors?.[0] ?? {}
  throw new SyntaxError(location ? `${fileURLToPath(url)}:${location.line}:${location.column + 1}: ${text}` : message)
}
