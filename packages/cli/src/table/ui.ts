import { checkName, Errors, type Tui, type Ui } from "@drive/driver"
import { frameFormat } from "@drive/frame"
import { messageOf } from "@drive/process"
import { checkViewport, encodeKey, plainText } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { bareAs, type SendCommand, command, type Target } from "./command.ts"

const { optionalKey: optional, Struct, Literals, Int } = Schema
const none = Struct({})
const flag = optional(Schema.Boolean)
const text = Struct({ text: Schema.String })
const natural = Int.check(Schema.isGreaterThanOrEqualTo(0))
const timeout = optional(natural.annotate({ description: "Milliseconds" }))
const direction = Literals(["up", "down", "left", "right"])
const button = optional(Literals(["left", "middle", "right"]))
const modifiers = optional(Struct({ ctrl: flag, shift: flag, meta: flag, alt: flag, super: flag, hyper: flag }))
const query = { text: optional(Schema.NonEmptyString), regex: optional(Schema.NonEmptyString) }

type Query = { readonly text?: string; readonly regex?: string }
type Problem = Result.Result<unknown, { readonly message: string }>

const patternOf = ({ text: literal, regex = "" }: Query): string | RegExp => literal ?? new RegExp(regex, "m")

/** A key after its modifiers, such as `ctrl+shift+p` or `ctrl++`. */
function chord(text: string): object {
  const [, held = "", key] = /^((?:\w+\+)*)(.+)$/s.exec(text) ?? []
  const names = held.toLowerCase().split("+").slice(0, -1)
  return { key, ...(held && { modifiers: Object.fromEntries(names.map((name) => [name, true])) }) }
}

function size(text: string): object {
  const [, cols, rows] = /^(\d+)x(\d+)$/.exec(text) ?? []
  return cols === undefined ? { cols: text } : { cols: Number(cols), rows: Number(rows) }
}

const exactlyOne = (params: object, keys: ReadonlyArray<string>): Problem =>
  keys.filter((key) => key in params).length === 1
    ? Result.void
    : Result.fail({ message: `Give exactly one of ${keys.join(", ")}.` })

const checkQuery = (params: Query, keys = ["text", "regex"]): Problem =>
  Result.andThen(exactlyOne(params, keys), () =>
    Result.try({ try: () => patternOf(params), catch: (cause) => ({ message: messageOf(cause) }) }),
  )

const onUi =
  <Params>(run: (ui: Ui, params: Params) => Effect.Effect<unknown, Errors.DriverError>) =>
  (target: Target, params: Params): Effect.Effect<unknown, Errors.DriverError> =>
    Effect.flatMap(target.tui, ({ ui }) => run(ui, params))

type Row<Params> = Omit<SendCommand<Params>, "run"> & {
  run(ui: Ui, params: Params): Effect.Effect<unknown, Errors.DriverError>
}

const look = <Params>(row: Row<Params>): SendCommand =>
  command({ ...row, run: onUi((ui, params: Params) => row.run(ui, params)) })
const action = <Params>(row: Row<Params>): SendCommand =>
  look({ ...row, acts: true, run: (ui, params) => Effect.asVoid(row.run(ui, params)) })

const recordingOf = ({ recording }: Tui): Effect.Effect<NonNullable<Tui["recording"]>, Errors.LifecycleError> =>
  recording === undefined
    ? Effect.fail(
        new Errors.LifecycleError({ message: "This TUI is not being recorded. Start the instance with --record." }),
      )
    : Effect.succeed(recording)

/** The commands that act on a TUI or look at it. */
export const uiCommands: ReadonlyArray<SendCommand> = [
  action({
    name: "ui.type",
    summary: "Type text. A line break does not submit.",
    params: text,
    example: { text: "Explain this project" },
    bare: bareAs("text", "Explain this project"),
    check: (params) => plainText(params.text),
    run: (ui, params) => ui.type(params.text),
  }),
  action({
    name: "ui.submit",
    summary: "Type text and press Enter.",
    params: text,
    example: { text: "Explain this project" },
    bare: bareAs("text", "Explain this project"),
    check: (params) => plainText(params.text),
    run: (ui, params) => ui.submit(params.text),
  }),
  action({
    name: "ui.paste",
    summary: "Paste text.",
    params: text,
    example: { text: "one\ntwo" },
    bare: bareAs("text", "Some text"),
    check: (params) => plainText(params.text),
    run: (ui, params) => ui.paste(params.text),
  }),
  action({
    name: "ui.press",
    summary: "Press one character, or a key such as enter, escape, tab, space or pagedown.",
    params: Struct({ key: Schema.String, modifiers }),
    example: { key: "p", modifiers: { ctrl: true } },
    bare: { example: "ctrl+p", params: chord },
    check: ({ key }) => encodeKey(key),
    run: (ui, params) => ui.press(params.key, params.modifiers),
  }),
  action({
    name: "ui.enter",
    summary: "Press Enter.",
    params: none,
    run: (ui) => ui.enter(),
  }),
  action({
    name: "ui.arrow",
    summary: "Press an arrow key.",
    params: Struct({ direction }),
    example: { direction: "down" },
    bare: bareAs("direction", "down"),
    run: (ui, params) => ui.arrow(params.direction),
  }),
  action({
    name: "ui.focus",
    summary: "Focus the element with this num in ui.state.",
    params: Struct({ target: natural }),
    example: { target: 12 },
    bare: { example: "12", params: (num) => ({ target: /^\d+$/.test(num) ? Number(num) : num }) },
    run: (ui, { target }) => ui.focus(target),
  }),
  action({
    name: "ui.click",
    summary: "Click an element (target), or visible text or regex (nth picks among several). x and y count within it.",
    params: Struct({
      target: optional(natural),
      ...query,
      nth: optional(Int),
      x: optional(natural),
      y: optional(natural),
      button,
      timeout,
    }),
    example: { text: "Allow once" },
    bare: bareAs("text", "Allow once"),
    check: (params) => checkQuery(params, ["target", "text", "regex"]),
    run: (ui, { target, nth, text, regex, ...options }) =>
      ui.click(target ?? { text: patternOf({ text, regex }), nth }, options),
  }),
  action({
    name: "ui.mouse",
    summary: "Use the mouse at a cell, counted from 0,0: click, down, up, move, drag or scroll.",
    params: Struct({
      action: Literals(["click", "down", "up", "move", "drag", "scroll"]),
      x: natural,
      y: natural,
      button,
      direction: optional(direction),
      modifiers,
    }),
    example: { action: "scroll", x: 50, y: 10, direction: "up" },
    run: (ui, params) => ui.mouse(params),
  }),
  action({
    name: "ui.dispatch",
    summary: "Run the command with this id in ui.commands. input is for one that takes text after its slash name.",
    params: Struct({ id: Schema.NonEmptyString, input: optional(Schema.String) }),
    example: { id: "model.list" },
    bare: bareAs("id", "model.list"),
    run: (ui, { id, input }) => ui.dispatch(id, input),
  }),
  action({
    name: "ui.resize",
    summary: "Resize the terminal.",
    params: Struct({ cols: Int, rows: Int }),
    example: { cols: 120, rows: 40 },
    bare: { example: "120x40", params: size },
    check: checkViewport,
    run: (ui, params) => ui.resize(params),
  }),
  look({
    name: "ui.waitFor",
    summary: "Wait until text or regex shows, or with absent until it is gone. The timeout is 5000 ms by default.",
    params: Struct({ ...query, absent: flag, timeout }),
    example: { text: "Done" },
    bare: bareAs("text", "Done"),
    check: (params) => checkQuery(params),
    run: (ui, { absent, timeout, ...wanted }) => ui.waitFor(patternOf(wanted), { absent, timeout }),
  }),
  look({
    name: "ui.settle",
    summary: "Wait until the model is done and the screen is still. The timeout is 30000 ms by default.",
    params: Struct({ timeout }),
    run: (ui, params) => ui.settle(params),
  }),
  look({ name: "ui.text", summary: "The screen as plain text.", params: none, run: (ui) => ui.text() }),
  look({
    name: "ui.matches",
    summary: "Whether text or regex is on screen.",
    params: Struct(query),
    example: { text: "OpenCode" },
    bare: bareAs("text", "OpenCode"),
    check: checkQuery,
    run: (ui, params) => ui.matches(patternOf(params)),
  }),
  look({
    name: "ui.screenshot",
    summary: "Save a PNG and give its path.",
    params: Struct({ name: optional(Schema.String), scale: optional(Literals([1, 2, 3, 4])) }),
    example: { name: "home" },
    bare: bareAs("name", "home"),
    check: ({ name = "screenshot" }) => checkName("a screenshot", name),
    picture: true,
    run: (ui, { name, scale }) => ui.screenshot(name, { scale }),
  }),
  look({
    name: "ui.capture",
    summary: "The screen with its colours and cursor, as a frame file.",
    params: none,
    run: (ui) => Effect.map(ui.capture(), (frame) => ({ format: frameFormat, ...frame })),
  }),
  look({ name: "ui.state", summary: "The focus and the interactive elements.", params: none, run: (ui) => ui.state() }),
  look({ name: "ui.snapshot", summary: "The semantic nodes.", params: none, run: (ui) => ui.snapshot() }),
  look({
    name: "ui.commands",
    summary: "The commands that can be run now: id, title, category, key and slash name.",
    params: none,
    run: (ui) => ui.commands(),
  }),
  command({
    name: "ui.recording.mark",
    summary: "Show a caption in the video from now on.",
    params: Struct({ label: Schema.String }),
    example: { label: "The permission prompt" },
    bare: bareAs("label", "The permission prompt"),
    run: ({ tui }, { label }) =>
      Effect.flatMap(Effect.flatMap(tui, recordingOf), (recording) => Effect.asVoid(recording.mark(label))),
  }),
  command({
    name: "ui.recording.finish",
    summary: "End the recording, export it, and give the MP4's path.",
    params: none,
    run: ({ tui }) => Effect.flatMap(Effect.flatMap(tui, recordingOf), (recording) => recording.finish()),
  }),
]
