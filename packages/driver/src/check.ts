// Scripts and tests run without a type check, where a wrong option would otherwise be ignored.
import type { Llm } from "@drive/llm"
import { isObject, optionalMembers, problemsWith, satisfying } from "@drive/opencode"
import type { Modifiers } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Action } from "./actions.ts"
import { ConfigError, InputError } from "./errors.ts"
import type { DriverOptions, LlmOptions, OpenCodeOptions, TuiOptions } from "./options.ts"
import type { ClickOptions, WaitForOptions, WaitOptions } from "./screen/types.ts"
import type { Conditions } from "./wire.ts"

const { Boolean: flag, Literals, Number: number, String: text, Union } = Schema
const object = satisfying("an object", (value) => typeof value === "object" && value !== null && !Array.isArray(value))
const isFunction = (value: unknown): boolean => typeof value === "function"

const isPath = (value: unknown): boolean => typeof value === "string" || value instanceof URL
const path = Union([text, Schema.instanceOf(URL)])
const isPlugin = (value: unknown): boolean => isPath(value) || (isObject(value) && isPath(value.package))
const duration = satisfying("a number of milliseconds", (value) => typeof value === "number" && value >= 0)

const pacing = optionalMembers<Llm.Pacing>({ delay: duration, chunkSize: Schema.Int.check(Schema.isGreaterThan(0)) })

const tui = optionalMembers<TuiOptions>({
  viewport: object,
  recording: flag,
  colors: Union([Literals(["dark", "light"]), object]),
  typingMs: satisfying("a number from 1 to 10000", (ms) => typeof ms === "number" && ms >= 1 && ms <= 10_000),
})

const driverOptions = optionalMembers<DriverOptions>({
  project: optionalMembers<NonNullable<DriverOptions["project"]>>({ from: path, files: object, git: flag }),
  config: object,
  tuiConfig: object,
  setup: satisfying("a function", isFunction),
  opencode: optionalMembers<OpenCodeOptions>({
    command: Schema.Array(text),
    version: text,
    dev: text,
    generation: Literals([1, 2]),
    server: object,
    env: object,
    visible: flag,
    compatibility: Literals(["preferred", "required"]),
  }),
  plugins: Schema.Array(satisfying("a path, a package or {package, options}", isPlugin)),
  session: Union([path, Schema.Struct({ file: path, replay: Schema.optional(Union([flag, pacing])) })]),
  tools: satisfying("a list of names or a function", (value) => Array.isArray(value) || isFunction(value)),
  llm: optionalMembers<LlmOptions>({ settlementTimeout: duration, requestTimeout: duration }),
  network: flag,
  harmless: flag,
  keepArtifacts: flag,
  trace: flag,
  timeout: number,
  tui: Union([Schema.Literal(false), tui]),
  launch: Literals(["automatic", "manual"]),
})

/** Fails on an option of a driver that is unknown, or of the wrong type. */
export function checkOptions(options: unknown): Effect.Effect<void, ConfigError> {
  const problems = problemsWith(driverOptions, options, { keysAre: "an option", name: "options" })
  return problems.length === 0 ? Effect.void : new ConfigError({ message: problems.join("\n") })
}

const button = Literals(["left", "middle", "right"])
const waiting = { timeout: number, interval: duration }
const wait = optionalMembers<WaitOptions>(waiting)

/** The operations that take options: the position of that argument, and what it may hold. */
const optionsOf: Readonly<Record<string, readonly [position: number, Schema.Top]>> = {
  "ui.press": [
    1,
    optionalMembers<Modifiers>({ ctrl: flag, shift: flag, meta: flag, alt: flag, super: flag, hyper: flag }),
  ],
  "ui.click": [1, optionalMembers<ClickOptions>({ x: number, y: number, button, ...waiting })],
  "ui.waitFor": [1, optionalMembers<WaitForOptions>({ ...waiting, absent: flag })],
  "ui.getElement": [1, wait],
  "ui.getNode": [1, wait],
  "ui.settle": [0, wait],
  "ui.screenshot": [1, optionalMembers({ scale: number, window: Union([flag, object]) })],
  "tuis.launch": [-1, Union([text, tui])],
  "network.set": [
    0,
    optionalMembers<Conditions>({ latencyMs: number, jitterMs: number, blackhole: flag, refuseNew: flag }),
  ],
}

/** The same for the options of an operation. */
export function checkArguments({ name, args }: Action): Effect.Effect<void, InputError> {
  const [position, schema] = optionsOf[name] ?? []
  const options = position === undefined ? undefined : args.at(position)
  const problems =
    schema && options !== undefined ? problemsWith(schema, options, { keysAre: "an option", name: "options" }) : []
  return problems.length === 0 ? Effect.void : new InputError({ message: `${name}: ${problems.join(" ")}` })
}
