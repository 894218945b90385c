import { readFileSync } from "node:fs"
import { resolve } from "node:path"
import { Attribute, isEmoji } from "@drive/frame"
import { assetPath } from "./assets.ts"

/** An entry of `fonts/index.json`, which lists the fallback fonts in order of preference. */
export interface FallbackFont {
  readonly file: string
  /** First and last code points. Large families come in many small files, and only those that match are loaded. */
  readonly ranges: ReadonlyArray<readonly [number, number]>
  readonly color: boolean
}

/** A font file, and the bold and italic bits that its outlines already have. */
export interface Face {
  readonly path: string
  readonly style: number
  readonly role: "text" | "fallback" | "color"
}

const { bold, italic } = Attribute

/** The attributes that change a glyph's outline. */
export const outlineBits = bold | italic

/** Regular, bold, italic and bold italic. */
export const styles = [0, bold, italic, bold | italic]

/** The files of the text font, in the order of `styles`. */
export const textFontFiles = ["400-normal", "700-normal", "400-italic", "700-italic"].map(
  (variant) => `commit-mono-latin-${variant}.woff2`,
)

/** The user's text font: up to four paths with commas between, in the order of `styles`. Empty for none. */
export const customFont = (): string => process.env.OPENCODE_DRIVE_FONT?.trim() ?? ""

function textFace(paths: ReadonlyArray<string>, style: number): Face {
  const own = paths[styles.indexOf(style)]
  return { path: resolve(own ?? paths[0] ?? ""), style: own === undefined ? 0 : style, role: "text" }
}

let fallbacks: ReadonlyArray<FallbackFont> | undefined

/** Joiners and variation selectors steer shaping, and a font need not have them. */
export const visibleCharacters = (grapheme: string): Array<string> =>
  Array.from(grapheme.replace(/\p{Default_Ignorable_Code_Point}/gu, ""))

/** The faces that may have a grapheme, best first. The list depends on nothing that was drawn before. */
export function* candidateFaces(grapheme: string, style: number, custom: string): Generator<Face> {
  const codes = visibleCharacters(grapheme).map((character) => character.codePointAt(0) ?? 0)
  const matching = (color: boolean): Array<Face> =>
    (fallbacks ??= JSON.parse(readFileSync(assetPath("fonts/index.json"), "utf8")) as Array<FallbackFont>)
      .filter((font) => font.color === color)
      .filter(({ ranges }) => codes.every((code) => ranges.some(([first, last]) => code >= first && code <= last)))
      .map(({ file }) => ({ path: assetPath(`fonts/${file}`), style: 0, role: color ? "color" : "fallback" }))
  if (isEmoji(grapheme)) yield* matching(true)
  if (custom !== "") yield textFace(custom.split(/\s*,\s*/), style)
  yield textFace(
    textFontFiles.map((file) => assetPath(`fonts/${file}`)),
    style,
  )
  yield* matching(false)
}
