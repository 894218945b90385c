import { join } from "node:path"
import type { JsonObject } from "@drive/opencode/launch"
import type { Turn } from "../transports/transport.ts"

/** Flags of a command by name: with a value, as a switch, or left out. */
export type Flags = Readonly<Record<string, string | boolean | undefined>>

/** How the delegate starts one generation of OpenCode, beyond the facts that it shares with Drive. */
export interface Generation {
  /** What to lay over the caller's own inline config. */
  config(own: JsonObject, readOnly: boolean): JsonObject
  /** Variables that the caller's own may replace. */
  readonly defaultEnv: Readonly<Record<string, string>>
  /** Why a job cannot run safely in this environment, if it cannot. */
  objection?(env: NodeJS.ProcessEnv): string | undefined
  /** The flags of `opencode run` that choose the model and the server. With no `url`, it starts its own. */
  runFlags(turn: Turn, url: string | undefined): Flags
  /** Whether `opencode run` interrupts its session on SIGINT, and stores that it has. */
  readonly runTakesSigint: boolean
}

/** The folder of the delegate's plugin. */
export const pluginFolder = join(import.meta.dirname, "plugin")

/** A list of a config with one more item. The config may have a single value in its place, or nothing. */
export const withItem = (list: JsonObject[string], item: string): JsonObject[string] => [...[list ?? []].flat(), item]
