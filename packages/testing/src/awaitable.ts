// The one place where the driver's Effects become promises.
import type {
  Driver,
  Errors,
  GenerationNumber,
  OpenCodeClient,
  Tool,
  Tui,
  TuiOptions,
  Ui,
  UiState,
  WaitForOptions,
} from "@drive/driver"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"

/** An operation of a test's driver. It starts when it is awaited or yielded. */
export type AwaitableOperation<A, E = unknown> = Effect.Effect<A, E> & Promise<A>

/** The results that have operations of their own: a TUI, the client, a tool's controller, and a call. */
type Handle = Tui | OpenCodeClient | { readonly take: unknown } | { readonly progress: unknown; readonly fail: unknown }

/** The `ui` of a test. */
export type TestUi = { readonly [Key in Exclude<keyof Ui, "waitFor">]: Awaitable<Ui[Key]> } & {
  readonly waitFor: <E = never>(
    what: string | RegExp | ((state: UiState) => boolean | Effect.Effect<boolean, E>),
    options?: WaitForOptions,
  ) => AwaitableOperation<void, Errors.UiError | E>
}

/** A part of the driver, whose operations can be awaited. */
export type Awaitable<Api> = Api extends (
  ...args: infer Args extends ReadonlyArray<unknown>
) => Effect.Effect<infer A, infer E>
  ? (...args: Args) => AwaitableOperation<A extends Handle ? Awaitable<A> : A, E>
  : Api extends Ui
    ? TestUi
    : Api extends string | number | boolean | undefined | null | ReadonlyArray<unknown> | CallableFunction
      ? Api
      : { readonly [Key in keyof Api]: Key extends "input" ? Api[Key] : Awaitable<Api[Key]> }

/** A mapped type loses overloads and type parameters, so the members that have them are spelled out. */
interface Generic {
  readonly tuis: Omit<Awaitable<Driver["tuis"]>, "launch"> & {
    readonly launch: {
      (options?: TuiOptions): AwaitableOperation<Awaitable<Tui>, Errors.DriverError>
      (name: string, options?: TuiOptions): AwaitableOperation<Awaitable<Tui>, Errors.DriverError>
    }
  }
  readonly tools: Omit<Awaitable<Tool.Tools>, "control"> & {
    readonly control: <Name extends Tool.Name>(
      name: Name,
    ) => AwaitableOperation<Awaitable<Tool.Controller<Name>>, Errors.InstanceError>
  }
}

/** The driver of a test. The client of v1 gives promises already. */
export type TestDriver<G extends GenerationNumber = 2> = Awaitable<Omit<Driver<G>, keyof Generic | "opencode">> &
  Generic & { readonly opencode: G extends 1 ? Driver<G>["opencode"] : Awaitable<Driver<G>["opencode"]> }

/** How a test runs Effects. */
export interface Runner {
  run<A>(effect: Effect.Effect<A, unknown>): Promise<A>
  /** For each assertion that is under way, the error to give if the test ends first. */
  readonly assertions: Set<Error>
}

const runners = new WeakMap<object, Runner>()

/** The runner of the test that a part of a driver belongs to, if any. */
export const runnerOf = (api: object): Runner | undefined => runners.get(api)

function operation(effect: Effect.Effect<unknown, unknown>, runner: Runner): AwaitableOperation<unknown> {
  const adapted = Effect.map(effect, (result) => awaitable(result, runner))
  let started: Promise<unknown> | undefined
  const start = (): Promise<unknown> => (started ??= runner.run(adapted))
  const promise: Promise<unknown> = {
    // oxlint-disable-next-line unicorn/no-thenable
    then: (onValue, onError) => start().then(onValue, onError),
    catch: (onError) => start().catch(onError),
    finally: (onEnd) => start().finally(onEnd),
    [Symbol.toStringTag]: "Operation",
  }
  return Object.assign(adapted, promise)
}

const hasOperations = (value: unknown): value is object =>
  Predicate.isFunction(value) || (Predicate.isObject(value) && Object.values(value).some(Predicate.isFunction))

/** The same API, where each function that gives an Effect gives one that `await` runs. Data stays as it is. */
export function awaitable(api: unknown, runner: Runner): unknown {
  if (!hasOperations(api)) return api
  const adapted = new Proxy(api, {
    get: (target, key) =>
      key === "prototype" ? Reflect.get(target, key) : awaitable(Reflect.get(target, key), runner),
    apply: (target, self, args: Array<unknown>) => {
      const result: unknown = Reflect.apply(target as CallableFunction, self, args)
      return Effect.isEffect(result) ? operation(result as Effect.Effect<unknown, unknown>, runner) : result
    },
  })
  runners.set(adapted, runner)
  return adapted
}
