/** Toasts, the leader key and "esc again" all end by timers of at least this long. Debounces and redraws are shorter. */
const shortestHeldMs = 2000

const longestDelayMs = 2 ** 31 - 1

/** The timers that are being held. */
export interface HeldTimers {
  /** Fires those that were set for at most this long. */
  fire(upToMs: number): void
  /** Holds no further ones. */
  stop(): void
}

/** Keeps long timers from firing, so that what they would end stays on screen. */
export function holdTimers(): HeldTimers {
  const real = globalThis.setTimeout
  const held = new Map<NodeJS.Timeout, { readonly ms: number; readonly run: () => void }>()
  globalThis.setTimeout = new Proxy(real, {
    apply: (_, __, [callback, ms, ...rest]: [(...args: Array<unknown>) => void, number, ...Array<unknown>]) => {
      if (!(ms >= shortestHeldMs)) return real(callback, ms, ...rest)
      const timer = real(callback, longestDelayMs).unref()
      held.set(timer, { ms, run: () => callback(...rest) })
      return timer
    },
  })
  return {
    stop: () => (globalThis.setTimeout = real),
    fire: (upToMs) => {
      for (const [timer, { run }] of [...held]
        .filter(([, { ms }]) => ms <= upToMs)
        .toSorted((a, b) => a[1].ms - b[1].ms)) {
        held.delete(timer)
        // Each in a turn of its own, as if it had run out. An earlier one may clear it.
        real(() => {
          if (Reflect.get(timer, "_destroyed") === true) return
          clearTimeout(timer)
          run()
        })
      }
    },
  }
}
