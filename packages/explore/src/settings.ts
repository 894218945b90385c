import { shortLived } from "@drive/capture"
import type { Driver, DriverOptions, InstanceOptions } from "@drive/driver"
import { mergeJson, pluginEnv, type ProgramChoice } from "@drive/opencode"
import type * as Effect from "effect/Effect"
import { permissions, project } from "./samples.ts"

/** What the TUI shows between two steps. */
export interface ScreenView {
  /** As plain text. */
  readonly screen: string
  /** The title of the dialog that is open. */
  readonly dialog: string | null
  /** The id of the session that is open. */
  readonly session: string | null
  /** What a turn waits for: the model, a tool's result, or the user's answer. */
  readonly turn: "none" | "model" | "tool" | "user"
}

/** Something of your own for a walk to do. If it fails, that is a finding. */
export interface WalkAction {
  /** How often it is chosen among your others; 1 by default. */
  readonly weight?: number
  /** Whether it can be done now. By default it always can. */
  readonly when?: (view: ScreenView) => boolean
  /** `pick` chooses at random, and the same in a replay. */
  readonly run: (
    context: Driver & ScreenView & { readonly pick: <A>(items: ReadonlyArray<A>) => A },
  ) => Effect.Effect<unknown, unknown>
}

/** Something that must hold after each step. It may take a moment to come true. It must change nothing. */
export type WalkProperty = (context: Driver & ScreenView) => boolean | Effect.Effect<boolean, unknown>

/** What to explore. */
export interface ExploreSettings extends Pick<
  InstanceOptions,
  "plugins" | "project" | "config" | "tuiConfig" | "setup"
> {
  readonly opencode?: ProgramChoice
  readonly actions?: Readonly<Record<string, WalkAction>>
  readonly properties?: Readonly<Record<string, WalkProperty>>
  /** Checks to leave out, by name, and faults to pass over, by a part of their message. */
  readonly ignore?: ReadonlyArray<string>
  /**
   * `import.meta.url` of the module that exports this as `settings`, from which each finding's program imports it.
   * It can be left out if there is no more than `plugins`, `opencode` and `ignore`.
   */
  readonly module?: string | URL
}

/** The built-in tools whose results a walk decides. */
export const answeredTools = ["shell", "webfetch"] as const

/** The options of the instance that a walk runs in. */
export const driverOptions = (settings: ExploreSettings): DriverOptions => ({
  harmless: true,
  network: true,
  tools: answeredTools,
  plugins: settings.plugins,
  setup: settings.setup,
  tuiConfig: settings.tuiConfig,
  config: mergeJson({ permissions }, settings.config ?? {}),
  project: { git: true, ...settings.project, files: { ...project, ...settings.project?.files } },
  trace: false,
  opencode: {
    compatibility: "required",
    // Sessions outlast a restart. With timers held, a screen does not depend on how fast the machine is.
    env: { ...shortLived, OPENCODE_DB: "explore.db", [pluginEnv.holdTimers]: "1" },
  },
})
