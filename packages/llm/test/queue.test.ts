import fc from "fast-check"
import { expect, test } from "vitest"
import { step } from "../src/queue.ts"

const kind = fc.oneof(
  { arbitrary: fc.constantFrom("queue", "request", "withdraw", "hangUp"), weight: 30 },
  { arbitrary: fc.constant("serve"), weight: 1 },
)
const histories = fc.array(fc.tuple(kind, fc.nat(30)), { maxLength: 40, size: "max" })

/** New requests and responses are numbered by their place in the history. */
function replay(history, check) {
  let queue = { responses: [], requests: [], serving: false }
  const seen = { queue: [], request: [], withdraw: [], hangUp: [], matches: [] }
  for (const [at, [type, target]] of history.entries()) {
    const id = type === "queue" || type === "request" ? at : target
    const pending = { withdraw: queue.responses, hangUp: queue.requests }[type]
    if (pending?.includes(id) ?? true) seen[type]?.push(id)
    const [next, matches] = step(queue, { type, request: id, response: id })
    queue = next
    seen.matches.push(...matches)
    check(queue, seen, matches)
  }
}

const holds = (check) =>
  fc.assert(
    fc.property(histories, (history) => replay(history, check)),
    { seed: 3, numRuns: 200 },
  )

test("each response is used once and in order, unless it is withdrawn", () => {
  holds((queue, seen) => {
    const used = seen.matches.flatMap(({ response }) => response ?? [])
    expect([...used, ...queue.responses]).toEqual(seen.queue.filter((id) => !seen.withdraw.includes(id)))
  })
})

test("each request is answered once and in order, unless it hangs up", () => {
  holds((queue, seen) => {
    const answered = seen.matches.map(({ request }) => request)
    expect([...answered, ...queue.requests]).toEqual(seen.request.filter((id) => !seen.hangUp.includes(id)))
  })
})

test("no request waits that could be answered, and the handler gets only what the queue cannot take", () => {
  holds((queue, _, matches) => {
    expect(queue.requests.length > 0 && (queue.serving || queue.responses.length > 0)).toBe(false)
    const served = matches.some(({ response }) => response === undefined)
    expect(served && (!queue.serving || queue.responses.length > 0)).toBe(false)
  })
})
