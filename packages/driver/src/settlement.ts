import { type Llm, type LlmController, quoteResponse } from "@drive/llm"
import { Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Backend } from "./backend.ts"
import { type BackendError, SettlementError } from "./errors.ts"
import { located, relocate } from "./located.ts"
import { backendWork, onBackendChange } from "./rest.ts"
import type { TuiSet } from "./tuis.ts"
import { quietMs } from "./ui/channel.ts"
import { settleTimeoutMs, tuiWork } from "./ui/settle.ts"

/** Where each response was queued, by its first output. */
const queuedAt = new WeakMap<Llm.Output, { readonly stack?: string }>()

/** The model's controller in a run, whose waits also end when the run fails. */
export interface GuardedLlm extends Omit<LlmController, "send" | "reached"> {
  readonly send: (...outputs: ReadonlyArray<Llm.Output>) => Effect.Effect<void, BackendError>
  readonly reached: (name: string) => Effect.Effect<void, BackendError>
}

/** The model's controller as a program gets it: its errors, and that of an unused response, point at the program. */
export function locatedLlm(backend: Backend): GuardedLlm {
  const { llm } = backend.model
  const api = located<GuardedLlm>({
    ...llm,
    send: (...outputs) => backend.guard(llm.send(...outputs)),
    reached: (name) => backend.guard(llm.reached(name)),
  })
  const queue: LlmController["queue"] = (...outputs) => {
    const site = {}
    Error.captureStackTrace(site, queue)
    if (typeof outputs[0] === "object") queuedAt.set(outputs[0], site)
    return Effect.mapError(llm.queue(...outputs), (error) => relocate(error, site))
  }
  return { ...api, queue }
}

function unused(queued: ReadonlyArray<ReadonlyArray<Llm.Output>>): SettlementError {
  const count = queued.length === 1 ? "A queued response was" : `${queued.length} queued responses were`
  const quotes = queued
    .slice(0, 10)
    .map((outputs) => `\n  ${quoteResponse(outputs)}`)
    .join("")
  const error = new SettlementError({
    message: `${count} never used:${quotes}\nOpenCode asks for one after each prompt and each round of tools.`,
  })
  const site = queued[0]?.[0] && queuedAt.get(queued[0][0])
  return site === undefined ? error : relocate(error, site)
}

/** Waits until every queued response has been played, and fails as soon as it is clear that one will not be. */
export function drainModel(backend: Backend, tuis: TuiSet): Effect.Effect<void, SettlementError | BackendError> {
  const { model } = backend
  const changes = new Signal()
  const drained = (): boolean => {
    const { queued, declared, held } = model.status()
    return queued.length === 0 && declared <= held
  }
  const tuisAtRest = Effect.suspend(() =>
    Effect.forEach(tuis.open.values(), ({ channel }) => Effect.orElseSucceed(tuiWork(channel), () => undefined)),
  ).pipe(Effect.map((work) => work.every((each) => each === undefined)))
  const nothingWillAsk = Effect.gen(function* () {
    yield* changes.until(() => backendWork(backend) === undefined || undefined)
    const still = yield* Effect.timeoutOrElse(Effect.as(changes.next, false), {
      duration: quietMs,
      orElse: () => tuisAtRest,
    })
    return still && backendWork(backend) === undefined
  })
  const stuck = Effect.andThen(Effect.repeat(nothingWillAsk, { until: (sure) => sure }), () =>
    unused(model.status().queued),
  )
  const tooLong = (): SettlementError =>
    model.status().queued.length > 0
      ? unused(model.status().queued)
      : new SettlementError({
          message: `A queued response was still playing ${settleTimeoutMs / 1000} s after the program ended. To hold one for good, use Llm.gate.`,
        })
  return Effect.acquireUseRelease(
    Effect.sync(() => onBackendChange(backend, changes.notify)),
    () => Effect.raceFirst(Effect.asVoid(changes.until(() => drained() || undefined)), stuck),
    (unsubscribe) => Effect.sync(unsubscribe),
  ).pipe(Effect.timeoutOrElse({ duration: settleTimeoutMs, orElse: tooLong }), backend.guard)
}
