import { devNull } from "node:os"
import * as Effect from "effect/Effect"
import { attempt } from "../errors.ts"
import { launch } from "../server/launch.ts"
import { type Report, type Transport, type Turn, used } from "./transport.ts"

const subagentTools = new Set(["task", "subagent"])

const longestCountMs = 60_000

/** What a transport has told of a turn. */
interface Seen {
  readonly since: number
  readonly tools: Set<string>
  root?: string
  /** Whether it has given the tokens of the turn's own session. */
  counted: boolean
}

const recount = Effect.fnUntraced(function* (turn: Turn, { since, tools, root, counted }: Seen, report: Report) {
  const complete = counted ? !Array.from(tools).some((name) => subagentTools.has(name)) : tools.size === 0
  if (complete || root === undefined) return
  const { client, endpoint } = yield* launch(turn.program, turn.directory, devNull)
  const history = client.historyOn(endpoint, turn.directory)
  yield* attempt("read the session", async () => {
    const family = [root]
    for (const session of family) {
      family.push(...(await history.children(session)))
      if (session !== root || !counted) for (const usage of await history.usage(session, since)) report(used(usage))
    }
  })
}, Effect.scoped)

/** Adds the tokens that `acp` and `run` leave out, from the stored sessions. Only a turn that has some pays for it. */
export const recounted = (transport: Transport): Transport =>
  Effect.fnUntraced(function* (turn, report) {
    const seen: Seen = { since: Date.now(), tools: new Set(), counted: false }
    const watch: Report = (progress) => {
      if (progress.type === "session") seen.root = progress.id
      else if (progress.type === "tool") seen.tools.add(progress.call.name)
      else if (progress.type === "tokens") seen.counted = true
      report(progress)
    }
    const exit = yield* Effect.exit(Effect.scoped(transport(turn, watch)))
    yield* recount(turn, seen, report).pipe(
      Effect.timeout(longestCountMs),
      Effect.catch(({ message }) =>
        Effect.sync(() => report({ type: "note", text: `tokens are missing: ${message}` })),
      ),
    )
    return yield* exit
  })
