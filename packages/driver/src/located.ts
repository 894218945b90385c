import * as Effect from "effect/Effect"

/** Gives an error the stack of `site`, so that it points at the user's line and not into Drive. */
export function relocate<E>(error: E, site: { readonly stack?: string }): E {
  if (error instanceof Error) error.stack = `${error.name}: ${error.message}${site.stack?.replace(/^.*/, "") ?? ""}`
  return error
}

/** A function whose Effect, if it fails, points at the line that called the function. */
export function locate<Args extends ReadonlyArray<unknown>, Result>(
  call: (...args: Args) => Result,
): (...args: Args) => Result {
  const traced = (...args: Args): Result => {
    const site = {}
    Error.captureStackTrace(site, traced)
    const result = call(...args)
    return Effect.isEffect(result)
      ? (Effect.mapError(result as Effect.Effect<unknown, unknown>, (error) => relocate(error, site)) as Result)
      : result
  }
  return traced
}

/** An object with `locate` around each of its functions. */
export const located = <Api extends object>(api: Api): Api =>
  Object.fromEntries(
    Object.entries(api).map(([key, value]) => [
      key,
      typeof value === "function" ? locate(value as () => unknown) : value,
    ]),
  ) as Api
