import Anthropic from "@anthropic-ai/sdk"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import OpenAI from "openai"
import { onTestFinished } from "vitest"
import { serveModel } from "../src/index.ts"

export const run = Effect.runPromise
export const failureOf = (effect) => run(Effect.flip(effect))
export const user = (content) => ({ role: "user", content })

export async function start(options) {
  const scope = Scope.makeUnsafe()
  const stop = () => run(Scope.close(scope, Exit.void))
  onTestFinished(stop)
  const model = await run(Scope.provide(serveModel(options), scope))
  const { url, apiKey } = model
  const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 })
  const anthropic = new Anthropic({ baseURL: url, apiKey, authToken: null, maxRetries: 0 })
  const post = (body, init) =>
    fetch(`${url}/v1/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${apiKey}` },
      body: typeof body === "string" ? body : JSON.stringify({ messages: [], stream: true, ...body }),
      ...init,
    })
  const ask = async (prompt = "Hi", request) =>
    (await openai.chat.completions.stream({ model: "m", messages: [user(prompt)] }, request).finalContent()) ?? ""
  const until = (wanted) =>
    run(model.changes.until(() => Object.entries(wanted).every(([key, n]) => model.status()[key] === n) || undefined))
  return { ...model, openai, anthropic, post, ask, until, stop }
}
