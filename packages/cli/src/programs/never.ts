import * as Effect from "effect/Effect"
import type { EffectPrimitive, Tracer } from "effect/Tracer"

/** Calls `listener` when an effect's own fiber comes to `Effect.never`, as a script does that only wants to stay up. */
export const onWaitingForEver = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  listener: () => void,
): Effect.Effect<A, E, R> =>
  Effect.flatMap(Effect.tracer, (tracer) =>
    Effect.withFiber((own) => {
      const watching: Tracer = {
        span: (options) => tracer.span(options),
        context: <X>(step: EffectPrimitive<X>, fiber: Parameters<NonNullable<Tracer["context"]>>[1]): X => {
          if (fiber === own && (step as unknown) === Effect.never) queueMicrotask(listener)
          return step["~effect/Effect/evaluate"](fiber)
        },
      }
      return Effect.withTracer(effect, watching)
    }),
  )
