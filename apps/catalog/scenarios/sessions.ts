import * as Effect from "effect/Effect"
import { Llm } from "opencode-drive"
import { busy, catalogFlow, clock, close, enter, exchange, prompt, running, say, slash } from "./support.ts"

export const sessionTabs = catalogFlow({
  id: "session-tabs-lifecycle",
  title: "Sessions in tabs",
  tags: ["session", "tabs"],
  states: {
    "session-tabs-running": {
      title: "One tab running behind another",
      shows: /⠋ Audit totals.* Write docs/,
      hides: busy,
    },
    "session-tabs-unread": { title: "A finished tab, not yet read", shows: /• Audit totals.* Write docs/ },
    "session-tabs-idle": {
      title: "Both tabs idle",
      shows: [/Audit totals.* Write docs/, "The totals are right."],
      hides: running,
    },
    "session-picker": {
      title: "Session picker",
      tags: ["dialog", "picker"],
      shows: /Sessions[^]*Audit totals[^]*Write docs/,
    },
    "session-picker-no-match": {
      title: "Session picker with no match",
      tags: ["dialog", "picker", "empty"],
      shows: /No (sessions|results)/,
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, checkpoint } = flow
      yield* llm.title((_, index) => Effect.succeed(index === 0 ? "Audit totals" : "Write docs"))
      yield* llm.queue(Llm.gate("audit"), say("The totals are right."))
      yield* llm.queue(say("The docs are written."))
      yield* enter(flow, "Audit the totals")
      yield* llm.reached("audit")
      yield* ui.waitFor("Audit totals")
      yield* slash(flow, "new")
      yield* ui.waitFor("Ask anything")
      yield* enter(flow, "Write the docs")
      yield* ui.waitFor("The docs are written.")
      yield* ui.waitFor(/ {3}Write docs/)
      yield* checkpoint("session-tabs-running")
      yield* llm.release("audit")
      yield* checkpoint("session-tabs-unread")
      yield* ui.press("up", { meta: true })
      yield* checkpoint("session-tabs-idle")
      yield* slash(flow, "sessions")
      yield* checkpoint("session-picker")
      yield* ui.paste("zebra")
      yield* checkpoint("session-picker-no-match")
    }),
})

export const sessionActions = catalogFlow({
  id: "session-actions",
  title: "Renaming, forking, exporting and undoing",
  tags: ["session"],
  masks: [clock],
  states: {
    "session-rename": { title: "Rename dialog", tags: ["dialog"], shows: /Rename session/i },
    "session-timeline": { title: "Timeline", tags: ["dialog"], shows: /Timeline[^]*[AP]M/ },
    "session-fork": { title: "Fork dialog", tags: ["dialog"], shows: /Fork session[^]*[AP]M/i },
    "session-export": { title: "Export dialog", tags: ["dialog"], shows: "Include thinking" },
    "toast-success": { title: "Toast after a fork", tags: ["toast", "success"], shows: ["Forked session", "(fork"] },
    "session-undone": { title: "Message undone", shows: "1 message reverted", hides: "Forked session" },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, checkpoint } = flow
      yield* exchange(flow, "What is this project?", "A library that adds up invoices.")
      yield* ui.press("r", { ctrl: true })
      yield* checkpoint("session-rename")
      yield* close(flow, /Rename session/i)
      yield* slash(flow, "timeline")
      yield* checkpoint("session-timeline")
      yield* close(flow, "Timeline")
      yield* slash(flow, "fork")
      yield* checkpoint("session-fork")
      yield* close(flow, /Fork session/i)
      yield* slash(flow, "export")
      yield* checkpoint("session-export")
      yield* close(flow, "Include thinking")
      yield* slash(flow, "fork")
      yield* ui.waitFor(/Fork session/i)
      yield* ui.enter()
      yield* checkpoint("toast-success")
      yield* ui.click("Forked session")
      yield* slash(flow, "undo")
      yield* checkpoint("session-undone")
    }),
})

export const viewports = catalogFlow({
  id: "viewports",
  title: "Narrow and wide terminals",
  tags: ["layout"],
  viewport: { cols: 60, rows: 24 },
  states: {
    "home-narrow": { title: "Home at 60 columns", tags: ["home"], shows: "Ask anything" },
    "session-narrow": { title: "Session at 60 columns", tags: ["session"], shows: "sum of", hides: running },
    "session-wide": {
      title: "Session at 180 columns, with the sidebar",
      tags: ["session"],
      shows: /lines and returns the sum of their prices/,
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, checkpoint } = flow
      yield* checkpoint("home-narrow")
      const reply = "Ledger is a small library that takes an invoice's lines and returns the sum of their prices."
      yield* prompt(flow, "What is this project?", say(reply))
      yield* checkpoint("session-narrow")
      yield* ui.resize({ cols: 180, rows: 44 })
      yield* checkpoint("session-wide")
    }),
})
