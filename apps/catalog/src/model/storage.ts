import { createStore } from "./store.ts"

const prefix = "opencode-catalog-v1:"

/** All that this site has stored. A browser that forbids storage throws on any use of it. */
function readAll(): ReadonlyMap<string, string> {
  try {
    const own = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix))
    return new Map(own.map(([key, value]) => [key.slice(prefix.length), value]))
  } catch {
    return new Map()
  }
}

/** Settings and notes, one to a key, so that two tabs never overwrite each other's. */
export const stored = createStore(readAll())

/** Whether the browser has refused a write. What was written then lasts until the page closes. */
export const storageRefused = createStore(false)

/** Stores a value, or with undefined removes it. */
export function store(key: string, value: string | undefined): void {
  const next = new Map(stored.get())
  if (value === undefined) next.delete(key)
  else next.set(key, value)
  stored.set(next)
  try {
    if (value === undefined) localStorage.removeItem(prefix + key)
    else localStorage.setItem(prefix + key, value)
  } catch {
    storageRefused.set(true)
  }
}

/** A setting of the reader's, which is the first of `choices` until they choose. */
export function useSetting<A extends string>(key: string, choices: readonly [A, ...Array<A>]): [A, (next: A) => void] {
  const value = stored.use().get(key)
  return [choices.find((choice) => choice === value) ?? choices[0], (next) => store(key, next)]
}

addEventListener("storage", () => storageRefused.get() || stored.set(readAll()))
