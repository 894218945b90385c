// Gives a review to a colleague, as a file or within a link, and takes one in.
import { decodeReview, type ReviewEntries, serializeReview, verdictKey } from "@drive/capture/browser"
import { parseJsonFile } from "@drive/frame"
import { entries, loaded, write } from "./entries.ts"
import { keysOfNote, notesOf } from "./notes.ts"
import { type Reviewed, routeOf } from "./review-markdown.ts"
import { deepLink } from "./route.ts"
import { createStore } from "./store.ts"

/** The verdicts and notes of one set or comparison, as the text of a review file. */
export function reviewFile(review: ReviewEntries, reviewed: Reviewed): string {
  const keys = [...(reviewed.pairs ?? []).map(verdictKey), ...notesOf(review, reviewed).flatMap(keysOfNote)]
  return serializeReview(Object.fromEntries(keys.map((key) => [key, review[key]])))
}

const through = (content: BlobPart, stream: GenericTransformStream): Response =>
  new Response(new Blob([content]).stream().pipeThrough(stream))

/** A link that carries a review file in its fragment, which no server sees. */
export async function reviewLink(file: string, reviewed: Reviewed): Promise<string> {
  const bytes = new Uint8Array(await through(file, new CompressionStream("deflate")).arrayBuffer())
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
  return deepLink({
    ...routeOf(reviewed),
    review: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
  })
}

/** The review file in the `review` of a link. */
export async function unpackReview(packed: string): Promise<string> {
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0))
    return await through(bytes, new DecompressionStream("deflate")).text()
  } catch (cause) {
    throw new Error("its link is damaged, or was cut short. Ask for it as a file.", { cause })
  }
}

/** What came of taking a review in. */
export type Receipt =
  | { readonly error: string }
  | { readonly error?: undefined; readonly added: ReviewEntries; readonly differing: ReviewEntries }

/** What came of the last review that was taken in, until the reader dismisses it. */
export const receipt = createStore<Receipt | undefined>(undefined)

/** Adds a colleague's review to the reader's. Where the two differ, the reader's stays until they say otherwise. */
export async function takeReview(file: Promise<string>): Promise<void> {
  try {
    const theirs = Object.entries(decodeReview(parseJsonFile(await file)))
    await loaded()
    const own = entries.get()
    const news = theirs.filter(
      ([key, value]) =>
        /^(note|screen|verdict):/.test(key) && value && JSON.stringify(value) !== JSON.stringify(own[key]),
    )
    const added = Object.fromEntries(news.filter(([key]) => own[key] === undefined))
    write(added)
    const differing = news.filter(([key]) => own[key] !== undefined && !key.startsWith("screen:"))
    receipt.set({ added, differing: Object.fromEntries(differing) })
  } catch (cause) {
    receipt.set({ error: `That review could not be opened: ${(cause as Error).message}` })
  }
}
