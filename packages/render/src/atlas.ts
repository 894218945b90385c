import { readFileSync } from "node:fs"
import { cellSize } from "@drive/frame"
import { assetPath } from "./assets.ts"
import { styles } from "./fonts.ts"

/** Latin, punctuation, arrows, technical signs, shapes, dingbats: nearly all that a terminal program draws. */
const ranges = [
  [0x21, 0x7e],
  [0xa1, 0x17f],
  [0x2010, 0x2027],
  [0x2030, 0x203a],
  [0x2190, 0x22ff],
  [0x2300, 0x23ff],
  [0x25a0, 0x27bf],
  [0x27f0, 0x27ff],
  [0x2b00, 0x2b2f],
] as const

/** The characters that the build draws ahead, at scale 1 in every style, so that most pictures load no font. */
export const atlasCharacters = (): string =>
  ranges
    .map(([first, last]) => String.fromCharCode(...Array.from({ length: last - first + 1 }, (_, at) => first + at)))
    .join("")

/** The atlas holds the coverage of each character in each style, one after the other. */
export const atlasFile = "glyphs.bin"

const glyphBytes = cellSize.width * cellSize.height

let atlas: { readonly characters: string; readonly bytes: Uint8Array } | undefined

/** The coverage of a narrow glyph that was drawn ahead, or undefined. */
export function atlasCoverage(grapheme: string, style: number): Uint8Array | undefined {
  atlas ??= { characters: atlasCharacters(), bytes: readFileSync(assetPath(atlasFile)) }
  const index = grapheme.length === 1 ? atlas.characters.indexOf(grapheme) : -1
  const start = (index * styles.length + styles.indexOf(style)) * glyphBytes
  return index < 0 ? undefined : atlas.bytes.subarray(start, start + glyphBytes)
}
