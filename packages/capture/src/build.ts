import type { GenerationNumber, FindError, Program } from "@drive/opencode"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** An OpenCode that is ready to run flows. */
export interface Runnable {
  readonly program: Program
  /** The paths of plugins that every flow loads, in place of its own. */
  readonly plugins?: ReadonlyArray<string> | undefined
}

/** An OpenCode and its plugins, known by their content before anything is installed. */
export interface Build {
  readonly generation: GenerationNumber
  /** Equal for two builds that are the same. */
  readonly digest: string
  /** True if it can change while its digest does not, as a wrapper script can. Its results are then never cached. */
  readonly volatile?: boolean | undefined
  readonly open: Effect.Effect<Runnable, FindError, Scope.Scope>
}
