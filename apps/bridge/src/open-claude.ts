#!/usr/bin/env node
import { constants } from "node:os"
import { setFlagsFromString } from "node:v8"
import { messageOf, uniqueId } from "@drive/process"
import { Command, InvalidArgumentError, Option } from "commander"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import manifest from "../package.json" with { type: "json" }
import { projectAt } from "./project.ts"
import { serve } from "./server.ts"
import { attachTui, findTui } from "./tui.ts"

const engines = {
  claude: async () => (await import("./claude/engine.ts")).openClaude,
  occ: async () => (await import("./occ.ts")).openOcc,
}

interface Flags {
  readonly engine: keyof typeof engines
  readonly directory: string
  readonly port: number
  readonly serve?: true
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError("A port is a number from 0 to 65535.")
}

const variables = `
Environment:
  OPENCODE_SERVER_PASSWORD          the password; by default a new one each time
  OPENCLAUDE_SETTING_SOURCES=none   ignore Claude Code's settings files, and their allowlists
  OPENCLAUDE_ULTRACODE=1            turn on Claude Code's ultracode mode
  OPENCLAUDE_NO_QUESTION_NOTES=1    leave the Notes tab out of questions
  OPENCLAUDE_MODELS=a,b             more models for occ's picker`

const readFlags = (): Flags =>
  new Command("open-claude")
    .description(manifest.description)
    .version(manifest.version)
    .addOption(new Option("--engine <name>", "what does the work").choices(Object.keys(engines)).default("claude"))
    .option("--directory <folder>", "the project", ".")
    .option("--port <number>", "a fixed port on 127.0.0.1; 0 takes any free one", parsePort, 0)
    .option("--serve", "run the server alone, and print how to attach")
    .addHelpText("after", variables)
    .parse()
    .opts()

const main = Effect.fnUntraced(function* (flags: Flags): Effect.fn.Return<number, Error, Scope.Scope> {
  const given = process.env.OPENCODE_SERVER_PASSWORD
  const password = given || uniqueId(16)
  // The model's commands inherit this environment, and with the password could answer their own permission prompts.
  delete process.env.OPENCODE_SERVER_PASSWORD
  const project = yield* projectAt(flags.directory)
  const open = yield* Effect.promise(engines[flags.engine])
  const interactive = !flags.serve && process.stdout.isTTY && process.stdin.isTTY
  const lookForTui = Effect.catch(findTui(), ({ message }) => Effect.as(Console.error(message), undefined))
  const [engine, tui] = yield* Effect.all([open(project.directory), interactive ? lookForTui : Effect.undefined], {
    concurrency: 2,
  })
  const url = yield* serve({ engine, project, password, port: flags.port })
  if (tui !== undefined) return yield* attachTui(tui, url, project.directory, password)
  const signIn = given ? "" : `OPENCODE_SERVER_PASSWORD=${password} `
  yield* Console.log(`open-claude listening on ${url}\nAttach with: ${signIn}opencode attach ${url}`)
  return yield* Effect.never
})

/** Waits for a signal to end, and gives the exit code that stands for it. */
const signalled = Effect.callback<number>((resume) => {
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(name, () => resume(Effect.succeed(128 + constants.signals[name])))
  }
})

// Node's fetch parses HTTP in WebAssembly, and optimizing that takes more memory and time than it saves.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering")

process.exit(
  await Effect.raceFirst(signalled, Effect.scoped(main(readFlags()))).pipe(
    Effect.catchCause((cause) => Effect.as(Console.error(`open-claude: ${messageOf(Cause.squash(cause))}`), 1)),
    Effect.runPromise,
  ),
)
