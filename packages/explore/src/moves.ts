import { isObject, type Json, type JsonObject } from "@drive/opencode"
import type { Exploration } from "./exploration.ts"
import { withoutNumbers } from "./fault.ts"
import { hintedKeys, isKey } from "./keys.ts"
import type { Dice } from "./random.ts"
import { outputs, pasted, replies, sizes, texts, typed } from "./samples.ts"
import { isAtPrompt, isConnected, type Scene } from "./scene.ts"
import type { Reply, Step } from "./step.ts"

/** A step that could be taken next. */
export interface Move {
  /** The same wherever it can be taken. */
  readonly name: string
  readonly step: Step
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
export interface Situation {
  readonly scene: Scene
  readonly exploration: Exploration
  readonly builtIns: BuiltIns
  /** The number of the next step. */
  readonly number: number
  readonly dice: Dice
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

const move = (name: string, step: Step, weight = 1): Move => ({ name: `${step.do} ${name}`, step, weight })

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

function replyMoves({ scene, builtIns, number, dice }: Situation, stepWith: (reply: Reply) => Step): Array<Move> {
  const text = dice.pick("tool input", Object.values(texts))
  const added = [...scene.tools].filter(([name]) => !builtIns.has(name))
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

function commandMoves({ scene, dice }: Situation, isWanted: (id: string) => boolean): Array<Move> {
  const inputs = ["", "", ...Object.values(texts)]
  return scene.commands
    .filter(({ id }) => isWanted(id) && !endsWalk.test(id))
    .map(({ id, takesInput }) => {
      const input = takesInput ? dice.pick("input", inputs) : ""
      return move(id, { do: "command", id, ...(input && { input }) }, minorCommand.test(id) ? 0.1 : takesInput ? 2 : 1)
    })
}

function keyMoves({ scene, builtIns }: Situation): Array<Move> {
  const added = (key: string): boolean => scene.local.has(key) || !builtIns.has(key)
  const weights = new Map([
    ...(isAtPrompt(scene) ? [] : hintedKeys(scene.screen)).map((key) => [key, 2] as const),
    ...scene.keys.map((key) => [key.replace("return", "enter"), added(key) ? 2 : 0.04] as const),
    ...Object.entries(commonKeys),
  ])
  // These quit where there is nothing to clear or close.
  const quits = (key: string): boolean => /^ctrl\+[cd]$/.test(key) && scene.dialog === null && !scene.editor?.text
  return [...weights]
    .filter(([key]) => isKey(key) && !endsWalk.test(key) && !quits(key))
    .map(([key, weight]) => move(key, { do: "press", key }, weight))
}

function clickMoves({ scene: { spots } }: Situation): Array<Move> {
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

const toolMoves = ({ dice }: Situation): Array<Move> =>
  (["progress", "success", "failure", "error"] as const).map((outcome) =>
    move(outcome, { do: "tool", outcome, output: dice.pick("output", outputs) }),
  )

const networkMoves = ({ scene: { network } }: Situation): Array<Move> =>
  (network === "up" ? (["cut", "slow", "stalled", "down"] as const) : (["up"] as const)).map((state) =>
    move(state, { do: "network", state }),
  )

const actionMoves = ({ exploration, scene, dice }: Situation): Array<Move> =>
  Object.entries(exploration.actions ?? {}).flatMap(([name, { weight, when }]) =>
    when?.(scene) === false ? [] : move(name, { do: "action", name, seed: dice.for("action").seed }, weight),
  )

/** All that could be done next. */
export function kindsOf(situation: Situation): ReadonlyArray<MoveKind> {
  const { scene, builtIns, number, dice } = situation
  const atPrompt = isAtPrompt(scene)
  const by = (prompt: number, elsewhere: number): number => (atPrompt ? prompt : elsewhere)
  const isAdded = (id: string): boolean => !builtIns.has(id) && !scene.local.has(id)
  const text = `Q${number} ${dice.fraction("plain") < 0.5 ? "Hello" : dice.pick("prompt", Object.values(texts))}`
  const only = (step: Step) => () => [move("", step)]
  const kinds: Readonly<Record<string, readonly [weight: number, MoveKind["moves"]]>> = {
    plugin: [by(12, 1), () => commandMoves(situation, isAdded)],
    command: [by(3.5, 0.3), () => commandMoves(situation, (id) => builtIns.has(id))],
    local: [by(0, 1.5), () => commandMoves(situation, (id) => scene.local.has(id))],
    key: [by(scene.editor?.text ? 1.5 : 0.8, 6), () => keyMoves(situation)],
    text: [by(1, scene.editor === null ? 0.3 : scene.editor.text ? 1.5 : 9), textMoves],
    click: [by(0.7, 1.8), () => clickMoves(situation)],
    scroll: [0.15, () => (["up", "down"] as const).map((direction) => move(direction, { do: "scroll", direction }))],
    resize: [1, () => sizes.map((size) => move(`${size.cols}x${size.rows}`, { do: "resize", ...size }))],
    prompt: [
      by(scene.turn !== "none" ? 0.6 : scene.session === null ? 4 : 3, 0),
      () => replyMoves(situation, (reply) => ({ do: "prompt", text, reply })),
    ],
    stream: [scene.turn === "model" ? 1.8 : 0, () => replyMoves(situation, (reply) => ({ do: "stream", reply }))],
    interrupt: [
      by(scene.turn === "none" ? 0 : 0.8, 0),
      () => commandMoves(situation, (id) => id === "session.interrupt"),
    ],
    tool: [scene.turn === "tool" ? 4 : 0, () => toolMoves(situation)],
    network: [scene.network === "up" ? 0.2 : isConnected(scene) ? 2 : 6, () => networkMoves(situation)],
    restart: [scene.session === null ? 0.01 : 0.05, only({ do: "restart" })],
    wait: [0.4, only({ do: "wait" })],
    back: [by(0.2, 1.3), only({ do: "back" })],
    action: [3, () => actionMoves(situation)],
  }
  return Object.entries(kinds).map(([name, [weight, moves]]) => ({ name, weight, moves }))
}
