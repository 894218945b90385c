import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { checkFlows } from "../src/check-flows.ts"
import { byName, idOf, routeOf } from "../src/commands/address.ts"
import { describeCoverage } from "../src/commands/coverage.ts"
import { joinParts, partHas, partsOf } from "../src/commands/parts.ts"
import { compareSets, doubtAbout } from "../src/compare.ts"
import { defineFlow, findAddress } from "../src/flow.ts"
import { isReusable, joinPlays } from "../src/review/two-plays.ts"

const flowWith = (...ids) =>
  defineFlow({
    id: "f",
    title: "F",
    commands: true,
    states: Object.fromEntries(ids.map((id) => [id, { title: id, shows: id }])),
    run: () => Effect.void,
  })
const flow = flowWith("home", "chat")

test("any id of a command gets a name of its own, from which an address leads back to it", () => {
  const ids = ["model.list", "model_list", "Model List", "enter", "日本", "../..", "x".repeat(300), "x".repeat(301)]
  const names = [...byName(ids.map((id) => ({ id }))).keys()]
  expect(names).toHaveLength(ids.length)
  expect(names).toContain("model-list")
  expect(names).not.toContain("enter")
  for (const name of names) {
    const route = { from: "home", command: name, step: name }
    expect(routeOf(idOf(route), ["home"])).toEqual(route)
    expect(idOf(route).length).toBeLessThan(150)
  }
})

test("an address must start at one of the flow's states, and one part has it", async () => {
  const found = (address) => Effect.runPromise(Effect.isSuccess(findAddress([flow], address)))
  expect(await found("f/chat--model-list--enter")).toBe(true)
  for (const wrong of ["f/hall--a", "f/home--", "f/home--a--b--c", "f/home--a/b", "f/home--A"])
    expect(await found(wrong), wrong).toBe(false)
  const having = (id) => partsOf(flow, 2).filter((part) => partHas(part, id))
  expect(having("chat--model-list").map(({ part, harmless }) => [part.from, harmless])).toEqual([["chat", true]])
  expect(having("chat--model-list--enter")[0].part).toEqual(having("chat--model-list")[0].part)
  expect((await Effect.runPromise(Effect.flip(checkFlows(flowWith("a--b"))))).message).toContain("f/a--b")
})

const state = (id, hash = id) => ({ id, address: `f/${id}`, hash })
const own = { id: "f", states: [state("home"), state("chat")] }
const part = (states, more = {}) => ({
  id: "f",
  states,
  commands: states.map(({ id }) => ({ id, command: id.split("--").at(-1) })),
  ...more,
})

test("parts join in one order however they end, and each screen counts once", () => {
  const parts = [
    part([state("chat--b"), state("chat--new", "home")]),
    own,
    part([state("home--a-b"), state("home--z", "list")]),
    part([state("home--a"), state("home--a--enter", "list"), state("home--a--y")]),
    part([], { commands: [{ id: "home--quit", command: "quit", leftOut: "It ends the TUI." }] }),
  ]
  const [joined] = joinParts(parts)
  expect(joinParts(parts.toReversed())).toEqual([joined])
  expect(joined.states.map(({ id }) => id).join(" ")).toBe("home chat home--a home--a--y home--a-b home--z chat--b")
  expect(joined.commands.flatMap(({ id, same }) => (same ? [[id, same]] : []))).toEqual([
    ["home--a--enter", "home--z"],
    ["chat--new", "home"],
  ])
  expect(describeCoverage(joined)).toEqual([expect.stringContaining("6 of 7 commands"), "  It ends the TUI. quit"])
})

test.each([
  [{}, "removed"],
  [{ error: { message: "No" } }, "unreached"],
  [{ untried: "No sandbox" }, "unreached"],
  [{ commands: [{ id: "home--a", failed: true }] }, "unreached"],
  [{ commands: [{ id: "home--a-b", leftOut: "It draws nothing." }] }, "removed"],
])("a state that a part with %j lacks is %s", (trouble, status) => {
  const [before, after] = [part([state("home--a")]), part([], trouble)].map((one) => ({
    catalog: ["f"],
    flows: joinParts([own, one]),
  }))
  expect(compareSets(before, after).pairs.at(-1)).toMatchObject({ address: "f/home--a", status })
})

test("a command that has begun to fail is never no change, and one that always did stands in nobody's way", () => {
  const [sound, broken] = [[], [{ id: "home--a", failed: true }]].map((commands) => ({
    catalog: ["f"],
    flows: joinParts([own, part([], { commands })]),
  }))
  expect(doubtAbout(compareSets(sound, broken))).toContain("not compared")
  expect(doubtAbout(compareSets(broken, broken))).toBeUndefined()
})

test("a state that only one of two plays found is not compared", () => {
  const { entry } = joinPlays(part([state("a"), state("c")]), part([state("b"), state("c")]))
  expect([entry.states.map(({ id }) => id), entry.unreached, isReusable(entry)]).toEqual([["c"], ["a", "b"], false])
})
