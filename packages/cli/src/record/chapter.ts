import type { UiElement } from "@drive/driver"
import type { DriverError } from "@drive/driver/errors"
import { type Instance, primaryTui } from "@drive/driver/instance"
import { backendWork } from "@drive/driver/rest"
import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Step, Target } from "../table/command.ts"
import { code, literal, statement } from "./source.ts"

const placeOf = ({ x, y, width, height, focusable }: UiElement): object => ({ x, y, width, height, focusable })

/** An element's number is another in the next run, so a program finds it by its place, where that is its alone. */
const elementQuery = Effect.fnUntraced(function* (
  target: Target,
  num: number,
): Effect.fn.Return<object | undefined, DriverError> {
  const { elements } = yield* (yield* target.tui).ui.state()
  const element = elements.find((each) => each.num === num)
  const query = element && literal(placeOf(element))
  const alike = elements.filter((each) => literal(placeOf(each)) === query)
  return alike.length === 1 ? code(`yield* ui.getElement(${query})`) : undefined
})

/** What was sent to one run of OpenCode, as statements. The file is saved after each. */
export class Chapter {
  readonly statements: Array<string> = []
  /** Whether there has been input since the program last settled. */
  private unsettled = false

  constructor(
    private readonly instance: Instance,
    private readonly save: Effect.Effect<void, FileSystemError>,
  ) {}

  /** The same steps, each of which is written down when it has worked. */
  noting(steps: ReadonlyArray<Step>): ReadonlyArray<Step> {
    const first = steps.find(({ command }) => command.call !== undefined)
    return steps.map((step) => ({
      params: step.params,
      command: { ...step.command, run: (target) => this.run(target, step, step === first) },
    }))
  }

  /** Notes a `restart --tui-only`. */
  readonly relaunched: Effect.Effect<void, FileSystemError> = Effect.suspend(() => {
    const open = this.instance.tuis.open.get(primaryTui)
    const options = { viewport: open?.channel.terminal.screen.viewport, recording: open?.tui.recording && true }
    const launch = statement(["tuis.launch", primaryTui, options])
    this.catchUp()
    this.statements.push(statement(["tui.close"]), `tui = ${launch}`, "ui = tui.ui")
    return this.save
  })

  /** Takes out the responses that were never asked for, since a program fails on those. */
  readonly end: Effect.Effect<void> = Effect.suspend(() => {
    this.catchUp()
    for (const _ of this.instance.backend.model.status().queued) {
      const at = this.statements.findLastIndex((each) => each.startsWith("yield* llm.queue("))
      this.statements.splice(at, 1)
    }
    // The file has every step already, and a failure here must not keep OpenCode from ending.
    return Effect.ignore(this.save)
  })

  /** A program has none of the pauses between two `send`s, in which OpenCode came to rest. */
  private catchUp(): void {
    if (!this.unsettled || backendWork(this.instance.backend) !== undefined) return
    this.statements.push(statement(["ui.settle"]))
    this.unsettled = false
  }

  private run(target: Target, { command, params }: Step, opensBatch: boolean): Effect.Effect<unknown, DriverError> {
    return Effect.gen({ self: this }, function* () {
      const settles = command.name === "ui.settle"
      if (opensBatch && !settles) this.catchUp()
      const num = (params as { readonly target?: number }).target
      const element = num === undefined ? undefined : yield* elementQuery(target, num)
      const result = yield* command.run(target, params)
      const call = command.call?.(params, result)
      if (call === undefined) return result
      this.statements.push(statement(element === undefined ? call : [call[0], element, ...call.slice(2)]))
      this.unsettled = !settles && (this.unsettled || command.acts === true || command.name === "llm.release")
      return yield* Effect.as(this.save, result)
    })
  }
}
