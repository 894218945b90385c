import { useLayoutEffect, useReducer } from "preact/hooks"

/** A value outside any component, which components follow. */
export interface Store<A> {
  get(): A
  set(value: A): void
  use(): A
}

/** A store with a first value. */
export function createStore<A>(first: A): Store<A> {
  let value = first
  const listeners = new Set<() => void>()
  return {
    get: () => value,
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
    use() {
      const [, refresh] = useReducer((count: number, _: void) => count + 1, 0)
      useLayoutEffect(() => {
        listeners.add(refresh)
        return () => void listeners.delete(refresh)
      }, [])
      return value
    },
  }
}
