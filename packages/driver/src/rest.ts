import type { Backend } from "./backend.ts"

/**
 * What the model or the server is still doing, or undefined when nothing more will happen unless the program acts: a
 * session may be stopped at a gate, a permission prompt, a question or a simulated call.
 */
export function backendWork({ model, activity, toolHost }: Backend): string | undefined {
  const { streaming, held, waiting } = model.status()
  if (streaming > 0) return "the model is still streaming"
  if (waiting > 0) return "the model has a request and no response for it (see llm.queue)"
  const { blocked } = toolHost
  const working = activity.working.filter((session) => !blocked.has(session))
  return working.length > held ? "a session is still running" : undefined
}

/** Calls `listener` whenever `backendWork` may have changed, until the returned function is called. */
export function onBackendChange({ model, activity, toolHost }: Backend, listener: () => void): () => void {
  const subscriptions = [model.changes, activity.changes, toolHost.changes].map((signal) => signal.subscribe(listener))
  return () => subscriptions.forEach((unsubscribe) => unsubscribe())
}
