import type { Manifest, StateEntry } from "@drive/capture/manifest"
import { cellSize } from "@drive/frame"

/** The `format` of a built site's `sets.json`. */
export const siteFormat = "opencode-drive-catalog-site-v1"

/** What the page itself holds. Its size does not depend on the number of sets. */
export interface Site {
  /** The id of the set that a URL with none shows; absent when nothing was captured. */
  readonly newest?: string | undefined
  /** The ids of the sets that `catalog:diff` compares by default. */
  readonly pair?: readonly [before: string, after: string] | undefined
}

/** Enough of a set to name it and link to it. */
export type SetName = Pick<Manifest, "id" | "label" | "theme">

/** A row of the set picker. */
export type SetSummary = SetName & Pick<Manifest, "revision"> & { readonly states: number; readonly failures: number }

/** `sets.json`: all sets, newest first. Only the set picker loads it. */
export interface SetIndex {
  readonly format: typeof siteFormat
  readonly sets: ReadonlyArray<SetSummary>
}

/** A manifest whose paths start at the page, with its neighbours, so that moving between sets needs no index. */
export interface SiteSet extends Manifest {
  /** The rows above and below it in the index. */
  readonly above?: SetName | undefined
  readonly below?: SetName | undefined
  /** The nearest revisions in the same theme. */
  readonly newer?: SetName | undefined
  readonly older?: SetName | undefined
}

/** The text of each screen of a set, by address. */
export type ScreenTexts = Readonly<Record<string, string>>

/** A frame and its PNG. */
export type Picture = Pick<StateEntry, "frame" | "png" | "cols" | "rows">

/** Where the index is. */
export const indexPath = "sets.json"

/** Where a `SiteSet` is. */
export const setPath = (id: string): string => `sets/${encodeURIComponent(id)}.json`

/** Where the `ScreenTexts` of a set are. */
export const textsPath = (id: string): string => `texts/${encodeURIComponent(id)}.json`

/** Where a picture is at twice the size. */
export const sharpPath = ({ png }: Pick<Picture, "png">): string => png.replace(/\.png$/, ".2x.png")

/** Both sizes of a picture, for the browser to choose from. */
export const sourceSet = (picture: Picture): string =>
  `${picture.png} ${picture.cols * cellSize.width}w, ${sharpPath(picture)} ${2 * picture.cols * cellSize.width}w`

/** The most room that a full screen gets: the window less its side panel, or on a phone, its actual size. */
export const screenSizes = "(min-width: 60rem) calc(100vw - 22rem), 74rem"

/** A set as people call it. */
export const nameOf = ({ label, theme }: SetName): string => `${label} · ${theme}`
