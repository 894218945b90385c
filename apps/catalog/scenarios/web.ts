import * as Effect from "effect/Effect"
import { busy, call, catalogFlow, prompt, running, say } from "./support.ts"

export const web = catalogFlow({
  id: "web-lifecycle",
  title: "Fetching and searching the web",
  tags: ["tool", "web"],
  tools: ["webfetch", "websearch"],
  tuiConfig: { session: { grouping: "none" } },
  states: {
    "webfetch-streaming": {
      title: "Fetch input streaming",
      tags: ["streaming"],
      shows: ["Fetching from the web", busy],
    },
    "webfetch-success": {
      title: "Page fetched",
      tags: ["success"],
      shows: ["example.com/rounding", "half to even"],
      hides: running,
    },
    "websearch-running": { title: "Search running", shows: ['"VAT rates"', busy] },
    "websearch-failure": {
      title: "Search failed",
      tags: ["error"],
      shows: ['"VAT rates"', "could not search"],
      hides: running,
    },
    "websearch-success": {
      title: "Search succeeded",
      tags: ["success"],
      shows: ['"standard VAT rate"', "20%"],
      hides: running,
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { llm, tools, checkpoint } = flow
      const [fetches, searches] = [yield* tools.control("webfetch"), yield* tools.control("websearch")]
      const fetch = call("webfetch", { url: "https://example.com/rounding" }, "input")
      yield* prompt(flow, "Read the rounding guide", fetch, say("It says to round half to even."))
      yield* checkpoint("webfetch-streaming")
      yield* llm.release("input")
      yield* (yield* fetches.take()).succeed({ output: "# Rounding\n\nRound half to even." })
      yield* checkpoint("webfetch-success")
      yield* prompt(
        flow,
        "Look up the tax rates",
        call("websearch", { query: "VAT rates" }),
        say("I could not search the web."),
      )
      const search = yield* searches.take()
      yield* checkpoint("websearch-running")
      yield* search.fail("The search provider is unavailable")
      yield* checkpoint("websearch-failure")
      yield* prompt(
        flow,
        "Try again",
        call("websearch", { query: "standard VAT rate" }),
        say("The standard rate is 20%."),
      )
      yield* (yield* searches.take()).succeed({ output: "The standard rate is 20 percent.", provider: "exa" })
      yield* checkpoint("websearch-success")
    }),
})
