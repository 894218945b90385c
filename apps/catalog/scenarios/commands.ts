import * as Effect from "effect/Effect"
import { Llm } from "opencode-drive"
import { busy, catalogFlow, clock, debugMasks, enter, exchange, running, say } from "./support.ts"

/** The home screen picks an example anew each time that it opens. */
const example = { name: "example", pattern: /(?<=Ask anything(…|\.{3}) ")[^"]+"/, replacement: 'Fix broken tests"' }

/** v1 names an export after the session, and a plugin after the place where it is installed. */
const v1Masks = [
  { name: "session", pattern: /(?<=session-ses_)\w{4}(?=\.md)/, replacement: "0000" },
  { name: "path", pattern: /(?<= opencode-drive )\S*\/\S*/, replacement: "tui.js" },
]

/** Whatever else OpenCode has, or a branch or a plugin adds, is tried. */
const skip = {
  "It edits text, and the prompt is empty.":
    /--(input-(move|select|line|visual|buffer|delete|backspace|newline|undo|redo|word|submit)\b.*|prompt-submit)$/,
  "It only moves a selection, or does as Enter does.":
    /--.*--(dialog-(select|prompt)-.*|(diff|composer)-.*\b(up|down|first|last|next|previous)\b.*)$/,
  "It changes a setting that these screens do not show.":
    /--(app-toggle-(animations|diffwrap|file-context|paste-summary|session-directory-filter)|terminal-title-toggle|theme-mode-lock)$/,
  "There is no such tab or slot.": /--session-(tab-select|quick-switch)-([2-9]|10)$/,
  "It ends or stops the TUI.": /--(app-exit|terminal-suspend)$/,
  "It would switch Drive's plugin off.": /--plugins-list--(plugins-toggle|enter)$/,
  "What it shows differs in each run.": /--(app-debug|app-heap-snapshot|server-pair|stats-open|command-palette-show)$/,
  "It is taken from another start.": new RegExp(
    [
      "^running--.*--",
      "^running--(session-(new|clear|tab-close|messages?-.*)|prompt-history-.*|variant-cycle|theme-switch-mode)$",
      "^(session|running)--(location-reload|(model-list|prompt-skills)--enter)$",
    ].join("|"),
  ),
}

export const commands = catalogFlow({
  id: "commands",
  title: "Every command, and one step into what it opens",
  tags: ["command"],
  generations: [1, 2],
  commands: { skip },
  masks: [example, clock, ...debugMasks, ...v1Masks],
  states: {
    home: { title: "Home", shows: "Ask anything" },
    session: { title: "Session", shows: "adds up invoices", hides: running },
    running: { title: "Running turn", shows: ["Reading the totals", busy] },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { llm, checkpoint } = flow
      yield* checkpoint("home")
      yield* exchange(flow, "What is this project?", "A library that adds up invoices.")
      yield* checkpoint("session")
      yield* llm.queue(say("Reading the totals."), Llm.gate("never"))
      yield* enter(flow, "Check the totals")
      yield* checkpoint("running")
    }),
})
