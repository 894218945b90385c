import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { complete, readText, temporaryFolder, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import { bunTypesFor } from "./bun.ts"
import { typescript } from "./compilers.ts"

/** What a module must export: what `run` takes, or that or a script. */
export type Wanted = "program" | "program or script"

const folderOf = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`))

/** A program is checked against the Effect and the Drive that it will run on, whatever is installed beside it. */
const config = (standIns: Readonly<Record<string, ReadonlyArray<string>>>, path: string): object => ({
  files: ["contract.ts", ...bunTypesFor(path)],
  compilerOptions: {
    target: "es2023",
    lib: ["es2023", "esnext.disposable"],
    module: "preserve",
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    types: ["node"],
    typeRoots: [dirname(folderOf("@types/node"))],
    paths: {
      ...standIns,
      effect: [distFile("host/effect-types/index.d.ts")],
      "effect/*": ["*.d.ts", "*/index.d.ts"].map((file) => distFile(`host/effect-types/${file}`)),
      "opencode-drive": [distFile("types/src/index.d.ts")],
      "opencode-drive/*": [distFile("types/src/*.d.ts")],
    },
  },
})

const contract = (path: string, wanted: Wanted): string => `import type { Effect } from "effect/Effect"
import type { Script } from "opencode-drive"
import exported from ${JSON.stringify(path)}
export const checked: Effect<unknown, unknown, never>${wanted === "program" ? "" : " | Script"} = exported
`

/**
 * OpenCode's clients are half of all that the compiler reads. With a type that allows nothing in their place, a module
 * that passes would also pass with the real ones.
 */
const opaqueClients = {
  paths: { "@opencode/client/effect": ["./clients.d.ts"], "@opencode-ai/sdk/client": ["./clients.d.ts"] },
  source: "export declare class OpenCodeClient { private v2 }\nexport declare class OpencodeClient { private v1 }\n",
}

const promiseGuidance = `Drive has no Promise API: setup, run, handlers and every operation are Effects.
  Instead of   run: async ({ ui }) => { await ui.submit("Hi") }
  write        run: ({ ui }) => Effect.gen(function* () { yield* ui.submit("Hi") })
A handler of llm.serve returns a Stream, such as Stream.make(Llm.text("Hi")). Wrap other promises in Effect.tryPromise.`

function contractAdvice(path: string, wanted: Wanted, diagnostic: string): string {
  if (/Type 'Script' /.test(diagnostic))
    return `${path} is a script. Use: opencode-drive start --name NAME --script ${path}`
  const expected = `an Effect<unknown, unknown, never>, such as OpenCodeDriver.use(...)${wanted === "program" ? "" : ", or defineScript(...)"}`
  const scope = /'Scope'/.test(diagnostic) ? "\nIt still needs a Scope: wrap it in Effect.scoped." : ""
  return `The default export of ${path} must be ${expected}.\n${diagnostic.replace(/^.*?error TS\d+: /, "  ")}${scope}`
}

function report(path: string, wanted: Wanted, printed: string): string {
  const diagnostics = printed.trim().split(/\n(?=\S)/)
  const own = diagnostics.filter((diagnostic) => !/^\S*opencode-drive-\w+\/contract\.ts\(/.test(diagnostic))
  const shown =
    own.length > 0
      ? own.map((each) => each.replace(/\((\d+),(\d+)\): /, ":$1:$2: "))
      : [contractAdvice(path, wanted, diagnostics[0] ?? "")]
  const promiseStyle = /\b(Promise|AsyncGenerator)</.test(printed) && /\basync\b/.test(readFileSync(path, "utf8"))
  return [...shown, ...(promiseStyle ? ["", promiseGuidance] : [])].join("\n")
}

/** The compiler is written in Go, and would spend half of so short a run on collecting garbage. */
const compilerEnv = { GOGC: "off", GOMEMLIMIT: "1GiB" }

/** What the compiler said, and the user's own modules among those that it read. */
interface Compiled {
  readonly passed: boolean
  readonly printed: string
  readonly modules: ReadonlyArray<string>
}

const compile = Effect.fnUntraced(function* (folder: string, tsconfig: object): Effect.fn.Return<Compiled, Error> {
  yield* writeAtomic(join(folder, "tsconfig.json"), JSON.stringify(tsconfig))
  const command = [
    join(yield* typescript.fetch, "lib/tsc"),
    "--project",
    folder,
    "--pretty",
    "false",
    "--listFiles",
  ] as const
  const { code, stdout, stderr } = yield* complete(command, { env: compilerEnv })
  const listed = /^\/(?!.*: error TS\d).*\n/gm
  const isOwn = (file: string): boolean =>
    !file.startsWith(folder) && !/\/node_modules\/|\.d\.[cm]?ts$|\.json$/.test(file)
  const modules = Array.from(stdout.matchAll(listed), ([line]) => line.trimEnd()).filter(isOwn)
  return { passed: code === 0, printed: stdout.replace(listed, "") + stderr, modules }
})

/** Compiles with the stand-ins for OpenCode's clients, unless that is not enough. Gives the config that counted. */
const compileModule = Effect.fnUntraced(function* (folder: string, path: string) {
  const callsClient = /\bopencode\s*\.\w+[.(]/.test(yield* readText(path))
  const quick = config(opaqueClients.paths, path)
  const compiled = callsClient ? undefined : yield* compile(folder, quick)
  if (compiled?.passed) return { ...compiled, used: quick }
  const full = config({}, path)
  return { ...(yield* compile(folder, full)), used: full }
})

/** Type-checks a module and all that it imports, without running any of it. An Effect that it never runs is an error. */
export const typeCheck = Effect.fnUntraced(function* (
  path: string,
  wanted: Wanted,
): Effect.fn.Return<void, Error, Scope.Scope> {
  const folder = yield* temporaryFolder()
  yield* writeAtomic(join(folder, "contract.ts"), contract(path, wanted))
  yield* writeAtomic(join(folder, "clients.d.ts"), opaqueClients.source)
  const [{ passed, printed, modules, used }, { unrunEffects }] = yield* Effect.all(
    [compileModule(folder, path), Effect.promise(() => import("./discarded.ts"))],
    { concurrency: 2 },
  )
  const unrun = yield* unrunEffects(modules, folder, (files) =>
    Effect.map(compile(folder, { ...used, files: [...files, ...bunTypesFor(path)] }), (copies) => copies.printed),
  )
  if (!passed || unrun.length > 0)
    yield* commandError([...unrun, ...(passed ? [] : [report(path, wanted, printed)])].join("\n"))
}, Effect.scoped)
