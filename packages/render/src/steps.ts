import * as Effect from "effect/Effect"
import { type RenderError, toRenderError } from "./errors.ts"

/** Runs synchronous work whose failures are all the user's to read. */
export const attempt = <A>(work: () => A): Effect.Effect<A, RenderError> =>
  Effect.try({ try: work, catch: toRenderError })

/** Runs a generator a step at a time, so that long work can be interrupted and lets other fibers run. */
export const runSteps = <Step, Result, E = never>(
  start: () => Iterator<Step, Result>,
  each: (step: Step) => Effect.Effect<void, E> = () => Effect.void,
): Effect.Effect<Result, E | RenderError> =>
  Effect.acquireUseRelease(
    Effect.sync(start),
    Effect.fnUntraced(function* (steps) {
      const next = attempt(() => steps.next())
      for (;;) {
        const step = yield* next
        if (step.done === true) return step.value
        yield* each(step.value)
      }
    }),
    (steps) => Effect.sync(() => steps.return?.()),
  )
