import { tuiWork } from "@drive/driver"
import type { SessionNow } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { type FailedCheck, symptom } from "../failed-check.ts"
import { isAtPrompt, isConnected, type Observation } from "../observation.ts"
import type { Watcher, StepError } from "../watcher.ts"
import { isPassive, type WalkStep } from "../step.ts"

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim()

/** A walk starts each prompt with a word such as Q7, and ends each reply with one such as A7. */
const marksIn = (text: string): Array<string> => text.match(/\b[QAR]\d+\b/g) ?? []

const promptsOf = ({ messages }: SessionNow): Array<string> =>
  messages.flatMap((message) => (message.role === "user" ? [squeezed(message.text)] : []))

const holds = (editor: Observation["editor"], prompt: string): boolean => squeezed(editor?.text ?? "").includes(prompt)

const count = (texts: ReadonlyArray<string>, part: string): number => texts.filter((text) => text.includes(part)).length

/** How the screen differs from the end of a session that it has not been scrolled away from. */
export function disagreement({ screen, texts, editor }: Observation, now: SessionNow): FailedCheck | undefined {
  const shown = new Set([screen, ...texts].flatMap(marksIn))
  const prompts = promptsOf(now)
  const [asked] = marksIn(prompts.at(-1) ?? "")
  const last = now.messages.at(-1)
  const parts = last?.role === "assistant" && !now.running ? last.parts : []
  const answer = parts.flatMap((part) => (part.type === "text" ? marksIn(part.text) : [])).at(-1)
  if (answer !== undefined && !shown.has(answer))
    return symptom("agreement", "reply missing", `The server has a reply that ends in ${answer}, which is not shown.`)
  if (asked === undefined || marksIn(editor?.text ?? "").includes(asked)) return undefined
  if (!shown.has(asked))
    return symptom("agreement", "prompt missing", `The server has the prompt ${asked}, which is not shown.`)
  const drawn = screen.match(new RegExp(`^ {0,3}┃ +${asked}\\b`, "gm"))?.length ?? 0
  const stored = prompts.filter((text) => marksIn(text).includes(asked)).length
  return drawn > stored
    ? symptom("agreement", "prompt twice", `The prompt ${asked} is shown ${drawn} times, and the server has ${stored}.`)
    : undefined
}

/** Follows each prompt from the editor to the server, and from there to the screen. */
export class Prompts {
  /** How many times each may have been sent. It can come back to the editor, from the history for one. */
  private readonly sendings = new Map<string, number>()
  /** The one that has been sent, and has not been seen since. */
  private underWay: { readonly text: string; readonly connected: boolean } | undefined
  /** Whether the user has done nothing since sending one. */
  private watching = false
  private checkedAt = 0

  constructor(private readonly watcher: Watcher) {}

  /** Notes that Enter is about to be pressed on a prompt. */
  sending(prompt: string, seen: Observation): void {
    const text = squeezed(prompt)
    this.sendings.set(text, (this.sendings.get(text) ?? 0) + 1)
    this.underWay = { text, connected: isConnected(seen) }
    this.watching = true
  }

  /** Notes a step that is about to be taken. It may send what is in the editor, or take a prompt back. */
  before(step: WalkStep, { editor }: Observation): void {
    if (isPassive(step)) return
    this.underWay = undefined
    this.watching = false
    for (const [text, times] of this.sendings) if (holds(editor, text)) this.sendings.set(text, times + 1)
  }

  /** What is wrong after a step, and stays so. */
  check(step: WalkStep, seen: Observation): Effect.Effect<FailedCheck | undefined, StepError> {
    const { watcher } = this
    const isNews = this.underWay !== undefined || watcher.work !== this.checkedAt || (this.watching && isPassive(step))
    if (!isNews || !isConnected(seen)) return Effect.undefined
    this.checkedAt = watcher.work
    return watcher.persisting(Effect.flatMap(watcher.look, (now) => this.judge(now)))
  }

  private judge(seen: Observation): Effect.Effect<FailedCheck | undefined, StepError> {
    return Effect.gen({ self: this }, function* () {
      const now = seen.session === null ? undefined : yield* this.watcher.load(seen.session)
      const prompts = now === undefined ? [] : promptsOf(now)
      const fault = this.missing(seen, prompts) ?? this.doubled(prompts)
      if (fault !== undefined || now === undefined) return fault
      const work = yield* this.watcher.answered(tuiWork(this.watcher.session))
      // To the plugin a prompt in the queue is work too, so the screen must say so as well.
      const showsBusy =
        work?.includes("session end") === true && seen.texts.some((text) => /^esc .*interrupt$/.test(text))
      if (showsBusy && !now.running && seen.turn === "none")
        return symptom("agreement", "busy", "The TUI shows a session as running, which on the server has ended.")
      return this.watching && isAtPrompt(seen) ? disagreement(seen, now) : undefined
    })
  }

  private missing(seen: Observation, prompts: ReadonlyArray<string>): FailedCheck | undefined {
    if (this.underWay === undefined) return undefined
    const { text, connected } = this.underWay
    const [name] = text.split(" ")
    const unsent = holds(seen.editor, text)
    // A prompt that could not be sent is not lost if it is given back. Nor is one that a dialog asks about first.
    if (count(prompts, text) > 0 || (unsent && !connected) || seen.dialog !== null) return (this.underWay = undefined)
    if (unsent) return symptom("prompt", "not sent", `Enter does not send the prompt ${name}.`)
    const changed = prompts.find((each) => marksIn(each).some((mark) => mark === name))
    return changed === undefined
      ? symptom("prompt", "lost", `The prompt ${name} is lost: it is neither on the server nor in the editor.`)
      : symptom(
          "prompt",
          "changed",
          `The prompt ${name} reached the server as ${JSON.stringify(changed.slice(0, 80))}.`,
        )
  }

  private doubled(prompts: ReadonlyArray<string>): FailedCheck | undefined {
    const [text] = [...this.sendings].find(([each, times]) => count(prompts, each) > times) ?? []
    if (text === undefined) return undefined
    const message = `The server has the prompt ${text.split(" ")[0]} ${count(prompts, text)} times, more than it was sent.`
    return symptom("prompt", "doubled", message)
  }
}
