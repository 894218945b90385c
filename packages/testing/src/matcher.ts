import { join } from "node:path"
import { type StillScreenOptions, stillScreen } from "@drive/capture"
import { checkName } from "@drive/driver"
import {
  differenceFrame,
  diffFrames,
  diffText,
  formatTextDiff,
  type Frame,
  frameText,
  parseScreen,
  serializeScreen,
} from "@drive/frame"
import { messageOf, readTextIfPresent, writeAtomic } from "@drive/process"
import { renderPng } from "@drive/render"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { MatcherState } from "vitest"
import { assertOn, type MatcherOutcome, type Received } from "./assertion.ts"
import { type Ledger, ledgerOf, pictures } from "./ledger.ts"

const passed: MatcherOutcome = { pass: true, message: () => "" }
const failed = (message: string): MatcherOutcome => ({ pass: false, message: () => message })
const toUpdate = "To accept the screen as it is, run Vitest with --update."

const reportMismatch = Effect.fnUntraced(function* (
  ledger: Ledger,
  name: string,
  expected: Frame,
  actual: Frame,
): Effect.fn.Return<MatcherOutcome, Error> {
  const stem = join(ledger.folder, name)
  const { kinds, cells } = diffFrames(expected, actual)
  const frames = { expected, actual, diff: differenceFrame(expected, actual) }
  for (const kind of pictures) yield* writeAtomic(`${stem}.${kind}.png`, yield* renderPng(frames[kind]))
  ledger.mismatches.set(name, { before: expected, after: actual })
  const { writeMismatches } = yield* Effect.promise(() => import("./report.ts"))
  const report = yield* writeMismatches(ledger)
  const count = cells.reduce((sum, { width }) => sum + width, 0)
  const sameText = `The text is the same. ${count} cell(s) differ, from row ${(cells[0]?.y ?? 0) + 1} on.`
  const changes = formatTextDiff(diffText(frameText(expected), frameText(actual)))
  return failed(
    [
      `The screen differs from ${ledger.snapshotPath(name)} in ${kinds.join(" and ")}.`,
      changes || sameText,
      `The difference: ${stem}.diff.png\nReport: ${report}\n${toUpdate}`,
    ].join("\n\n"),
  )
})

const match = Effect.fnUntraced(function* (
  { snapshotState, task, currentTestName = "" }: MatcherState,
  ledger: Ledger,
  name: string,
  actual: Frame,
): Effect.fn.Return<MatcherOutcome, Error> {
  const id = task?.id ?? currentTestName
  const attempt = `${task?.result?.repeatCount} ${task?.result?.retryCount}`
  const rival = ledger.claim(name, { test: currentTestName, id, attempt, frame: actual })
  if (rival !== undefined)
    return failed(`The test "${rival.test}" has shown another screen under the name "${name}". Give each its own.`)
  const file = ledger.snapshotPath(name)
  const content = yield* readTextIfPresent(file)
  const stored = content === undefined ? undefined : Result.try(() => parseScreen(content))
  const same = stored?._tag === "Success" && diffFrames(stored.success, actual).kinds.length === 0
  // Vitest decides whether to write the file, and counts it in its summary.
  const { pass } = snapshotState.match({
    testId: id,
    testName: currentTestName,
    received: same ? content : serializeScreen(actual),
    isInline: false,
    rawSnapshot: { file, content },
  })
  ledger.mismatches.delete(name)
  yield* ledger.removePictures(name)
  if (pass) return passed
  if (stored === undefined) return failed(`There is no snapshot ${file}, and in CI none is written. ${toUpdate}`)
  if (stored._tag === "Failure") return failed(`${file} is not a screen. ${messageOf(stored.failure)} ${toUpdate}`)
  return yield* reportMismatch(ledger, name, stored.success, actual)
})

/** Settles a TUI, normalises its screen and compares that with the snapshot of this name. */
export async function toMatchScreen(
  this: MatcherState,
  received: Received,
  name: string,
  options?: StillScreenOptions,
): Promise<MatcherOutcome> {
  if (this.isNot) throw new TypeError("toMatchScreen cannot be used with not.")
  Result.getOrThrow(checkName("a screen", name ?? ""))
  const ledger = ledgerOf(this.snapshotState, this.task?.file)
  return assertOn("toMatchScreen", received, (ui) =>
    Effect.flatMap(stillScreen(ui, options), ({ frame }) => ledger.turn.withPermit(match(this, ledger, name, frame))),
  )
}
