import { hasBegun, plural, progressOf, reviewName, serializeReview } from "@drive/capture/browser"
import type { VNode } from "preact"
import { useRef } from "preact/hooks"
import { entries } from "../model/entries.ts"
import { reviewFile, reviewLink, takeReview } from "../model/handover.ts"
import { closeDialog, currentDialog, openDialog } from "../model/navigation.ts"
import { notesOf } from "../model/notes.ts"
import { type Reviewed, reviewMarkdown } from "../model/review-markdown.ts"
import { Button, Download } from "../ui/controls.tsx"
import { copy } from "../ui/copy.tsx"
import { Dialog } from "../ui/dialog.tsx"

interface Props {
  readonly reviewed: Reviewed
}

function HandOver({ reviewed }: Props): VNode {
  const review = entries.use()
  // A review in several themes is several comparisons, and passes only if one file accepts them all.
  const file = serializeReview(review)
  const chooser = useRef<HTMLInputElement>(null)
  const take = (chosen: File | undefined): void => {
    if (chosen === undefined) return
    void takeReview(chosen.text())
    closeDialog()
  }
  return (
    <Dialog label="Share the review">
      <div class="share">
        <Button
          icon="link"
          label="Copy a link"
          onClick={() => void reviewLink(reviewFile(review, reviewed), reviewed).then((url) => copy("link", url))}
        />
        <p>It holds your verdicts and notes on this view, for a colleague who can open the same address.</p>
        <Download label="Save a file" name={reviewName} path={`data:application/json,${encodeURIComponent(file)}`} />
        <p>
          It holds those of every comparison here, for any site or report of the same captures, and for{" "}
          <code>--verdicts</code>.
        </p>
        <Button icon="upload" label="Open a file" onClick={() => chooser.current?.click()} />
        <p>Adds a colleague's review to yours. Where they differ, you choose.</p>
        <input
          ref={chooser}
          type="file"
          accept=".json"
          hidden
          onChange={({ currentTarget }) => take(currentTarget.files?.[0])}
        />
      </div>
    </Dialog>
  )
}

/** The ways to pass a review on: as Markdown, once there is something to say, and as a link or a file. */
export function Share({ reviewed }: Props): VNode {
  const review = entries.use()
  const notes = notesOf(review, reviewed).filter(({ text }) => text.trim() !== "").length
  const what = hasBegun(progressOf(review, reviewed.pairs ?? [])) ? "review" : notes > 0 && plural(notes, "note")
  const copyAll = (): void => copy(what === "review" ? what : "notes", reviewMarkdown(review, reviewed))
  return (
    <>
      {what && <Button icon="copy" label={`Copy ${what} as Markdown`} onClick={copyAll} />}
      <Button icon="share" label="Share" onClick={() => openDialog({ name: "share" })} />
      {currentDialog.use()?.name === "share" && <HandOver reviewed={reviewed} />}
    </>
  )
}
