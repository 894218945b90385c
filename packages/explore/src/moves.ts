import { isObject, type Json, type JsonObject } from "@drive/opencode"
import type { ExploreSettings } from "./settings.ts"
import { withoutNumbers } from "./failed-check.ts"
import { hintedKeys, isKey } from "./keys.ts"
import type { SeededRandom } from "./random.ts"
import { outputs, pasted, replies, sizes, texts, typed } from "./samples.ts"
import { isAtPrompt, isConnected, type Observation } from "./observation.ts"
import type { ModelReply, WalkStep } from "./step.ts"

/** A step that could be taken next. */
export interface Move {
  /** The same wherever it can be taken. */
  readonly name: string
  readonly step: WalkStep
  readonly weight: number
}

/** The moves of one kind. A walk chooses the kind first, so a hundred commands do not crowd out one resize. */
export interface MoveKind {
  readonly name: string
  readonly weight: number
  readonly moves: () => ReadonlyArray<Move>
}

/** The commands, keys and tools of OpenCode with no plugin. */
export type BuiltIns = ReadonlySet<string>

/** What moves are made from. */
export interface MoveContext {
  readonly seen: Observation
  readonly settings: ExploreSettings
  readonly builtIns: BuiltIns
  /** The number of the next step. */
  readonly number: number
  readonly random: SeededRandom
}

/** These quit, wait for a signal, cover the TUI with OpenTUI's own logs, or may turn off Drive's plugin. */
const endsWalk = /^(app\.(exit|console|debug|heap_snapshot)|plugins\.toggle|terminal\.suspend|ctrl\+z)$/

/** Keys do what these do, and there are dozens. */
const minorCommand = /^input\.|\.\d+$/

const commonKeys = {
  enter: 6,
  down: 6,
  up: 2.5,
  escape: 2,
  tab: 1.5,
  right: 1.5,
  left: 1,
  backspace: 1.5,
  space: 1,
  end: 0.7,
  home: 0.4,
  pagedown: 0.5,
  pageup: 0.4,
  delete: 0.4,
  "shift+tab": 0.5,
}

const move = (name: string, step: WalkStep, weight = 1): Move => ({ name: `${step.do} ${name}`, step, weight })

/** The least input that a tool's schema asks for. */
function inputFor(schema: Json | undefined, text: string): Json {
  const { type, properties, required, items, enum: choices } = isObject(schema) ? schema : ({} as JsonObject)
  if (Array.isArray(choices)) return (choices as ReadonlyArray<Json>)[0] ?? null
  if (type === "array") return [inputFor(items, text)]
  if (type !== "object") return type === "number" || type === "integer" ? 1 : type === "boolean" ? true : text
  const names = (Array.isArray(required) ? required : []) as ReadonlyArray<string>
  return Object.fromEntries(
    names.map((name) => [name, inputFor(isObject(properties) ? properties[name] : undefined, text)]),
  )
}

function replyMoves(
  { seen, builtIns, number, random }: MoveContext,
  stepWith: (reply: ModelReply) => WalkStep,
): Array<Move> {
  const text = random.pick("tool input", Object.values(texts))
  const added = [...seen.tools].filter(([name]) => !builtIns.has(name))
  return [
    ...Object.entries(replies(`A${number}`)).map(([name, [weight, reply]]) => move(name, stepWith(reply), weight)),
    ...added.map(([name, schema]) =>
      move(
        name,
        stepWith([{ type: "toolCall", name, input: inputFor(schema, text) as JsonObject }]),
        10 / added.length,
      ),
    ),
  ]
}

function commandMoves({ seen, random }: MoveContext, isWanted: (id: string) => boolean): Array<Move> {
  const inputs = ["", "", ...Object.values(texts)]
  return seen.commands
    .filter(({ id }) => isWanted(id) && !endsWalk.test(id))
    .map(({ id, takesInput }) => {
      const input = takesInput ? random.pick("input", inputs) : ""
      return move(id, { do: "command", id, ...(input && { input }) }, minorCommand.test(id) ? 0.1 : takesInput ? 2 : 1)
    })
}

function keyMoves({ seen, builtIns }: MoveContext): Array<Move> {
  const added = (key: string): boolean => seen.local.has(key) || !builtIns.has(key)
  const weights = new Map([
    ...(isAtPrompt(seen) ? [] : hintedKeys(seen.screen)).map((key) => [key, 2] as const),
    ...seen.keys.map((key) => [key.replace("return", "enter"), added(key) ? 2 : 0.04] as const),
    ...Object.entries(commonKeys),
  ])
  // These quit where there is nothing to clear or close.
  const quits = (key: string): boolean => /^ctrl\+[cd]$/.test(key) && seen.dialog === null && !seen.editor?.text
  return [...weights]
    .filter(([key]) => isKey(key) && !endsWalk.test(key) && !quits(key))
    .map(([key, weight]) => move(key, { do: "press", key }, weight))
}

function clickMoves({ seen: { spots } }: MoveContext): Array<Move> {
  const counts = new Map<string, number>()
  return spots.flatMap(({ label }) => {
    const nth = counts.get(label) ?? 0
    counts.set(label, nth + 1)
    return nth > 4
      ? []
      : move(`${withoutNumbers(label)} ${nth}`, { do: "click", label, ...(nth > 0 && { nth }) }, label ? 1 : 0.3)
  })
}

const textMoves = (): Array<Move> => [
  ...Object.entries(typed).map(([name, text]) => move(name, { do: "type", text }, "/@!".includes(text) ? 2 : 1)),
  ...Object.entries(pasted).map(([name, text]) => move(name, { do: "paste", text }, text.includes("\n") ? 2 : 0.3)),
]

const toolMoves = ({ random }: MoveContext): Array<Move> =>
  (["progress", "success", "failure", "error"] as const).map((outcome) =>
    move(outcome, { do: "tool", outcome, output: random.pick("output", outputs) }),
  )

const networkMoves = ({ seen: { network } }: MoveContext): Array<Move> =>
  (network === "up" ? (["cut", "slow", "stalled", "down"] as const) : (["up"] as const)).map((state) =>
    move(state, { do: "network", state }),
  )

const actionMoves = ({ settings, seen, random }: MoveContext): Array<Move> =>
  Object.entries(settings.actions ?? {}).flatMap(([name, { weight, when }]) =>
    when?.(seen) === false ? [] : move(name, { do: "action", name, seed: random.for("action").seed }, weight),
  )

/** All that could be done next. */
export function kindsOf(context: MoveContext): ReadonlyArray<MoveKind> {
  const { seen, builtIns, number, random } = context
  const atPrompt = isAtPrompt(seen)
  const by = (prompt: number, elsewhere: number): number => (atPrompt ? prompt : elsewhere)
  const isAdded = (id: string): boolean => !builtIns.has(id) && !seen.local.has(id)
  const text = `Q${number} ${random.fraction("plain") < 0.5 ? "Hello" : random.pick("prompt", Object.values(texts))}`
  const only = (step: WalkStep) => () => [move("", step)]
  const kinds: Readonly<Record<string, readonly [weight: number, MoveKind["moves"]]>> = {
    plugin: [by(12, 1), () => commandMoves(context, isAdded)],
    command: [by(3.5, 0.3), () => commandMoves(context, (id) => builtIns.has(id))],
    local: [by(0, 1.5), () => commandMoves(context, (id) => seen.local.has(id))],
    key: [by(seen.editor?.text ? 1.5 : 0.8, 6), () => keyMoves(context)],
    text: [by(1, seen.editor === null ? 0.3 : seen.editor.text ? 1.5 : 9), textMoves],
    click: [by(0.7, 1.8), () => clickMoves(context)],
    scroll: [0.15, () => (["up", "down"] as const).map((direction) => move(direction, { do: "scroll", direction }))],
    resize: [1, () => sizes.map((size) => move(`${size.cols}x${size.rows}`, { do: "resize", ...size }))],
    prompt: [
      by(seen.turn !== "none" ? 0.6 : seen.session === null ? 4 : 3, 0),
      () => replyMoves(context, (reply) => ({ do: "prompt", text, reply })),
    ],
    stream: [seen.turn === "model" ? 1.8 : 0, () => replyMoves(context, (reply) => ({ do: "stream", reply }))],
    interrupt: [by(seen.turn === "none" ? 0 : 0.8, 0), () => commandMoves(context, (id) => id === "session.interrupt")],
    tool: [seen.turn === "tool" ? 4 : 0, () => toolMoves(context)],
    network: [seen.network === "up" ? 0.2 : isConnected(seen) ? 2 : 6, () => networkMoves(context)],
    restart: [seen.session === null ? 0.01 : 0.05, only({ do: "restart" })],
    wait: [0.4, only({ do: "wait" })],
    back: [by(0.2, 1.3), only({ do: "back" })],
    action: [3, () => actionMoves(context)],
  }
  return Object.entries(kinds).map(([name, [weight, moves]]) => ({ name, weight, moves }))
}
