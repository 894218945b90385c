import { Console } from "effect/Console"
import * as Effect from "effect/Effect"
import { Llm, OpenCodeDriver } from "../src/index.ts"

/** Waits in tests have a deadline that only a hang reaches, on however busy a machine. */
export const patient = { timeout: 60_000 }

/** Runs a generator as a program. */
export const drive = (options, body) =>
  Effect.runPromise(OpenCodeDriver.use(options, (driver) => Effect.gen(() => body(driver))))

/** Runs a program that must fail, and gives its error and what it told standard error. */
export async function failure(options, body = function* () {}) {
  const said = []
  const error = await OpenCodeDriver.use(options, (driver) => Effect.gen(() => body(driver))).pipe(
    Effect.andThen(Effect.die(new Error("The program should have failed."))),
    Effect.flip,
    Effect.provideService(Console, { ...console, error: (text) => said.push(text) }),
    Effect.runPromise,
  )
  return Object.assign(error, { said: said.join("\n") })
}

export const call = (name, id, input) => Llm.toolCall({ id, name, input })

/** The last request that was not for a title. */
export const lastRequest = (llm) => Effect.map(llm.requests(), (all) => all.findLast(({ kind }) => kind !== "title"))

/** Answers the request that follows a round of tools, and gives the results that it carried, by call id. */
export const toolResults = ({ llm, ui }) =>
  Effect.gen(function* () {
    yield* llm.send(Llm.text("Noted."))
    yield* ui.settle(patient)
    const { toolResults: results } = yield* lastRequest(llm)
    return Object.fromEntries(results.map(({ id, content }) => [id, content]))
  })

export const ask = (action) => ({ permissions: [{ action, resource: "*", effect: "ask" }] })
