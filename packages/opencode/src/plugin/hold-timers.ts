/** Toasts, the leader key and "esc again" all end by timers of at least this long. Debounces and redraws are shorter. */
const shortestHeldMs = 2000

const longestDelayMs = 2 ** 31 - 1

/** Keeps long timers from firing, so that what they would end stays on screen. Returns the function that undoes it. */
export function holdTimers(): () => void {
  const real = globalThis.setTimeout
  globalThis.setTimeout = new Proxy(real, {
    apply: (_, __, [callback, ms, ...rest]: [() => void, number]) =>
      ms >= shortestHeldMs ? real(callback, longestDelayMs).unref() : real(callback, ms, ...rest),
  })
  return () => (globalThis.setTimeout = real)
}
