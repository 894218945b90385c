import type { Style } from "./cells.ts"
import { Attribute, type Rgba } from "./frame.ts"

const black: Rgba = [0, 0, 0, 255]
const dimOpacity = 0.6

function over(top: Rgba, bottom: Rgba, opacity = 1): Rgba {
  const share = (opacity * top[3]) / 255
  const mix = (index: 0 | 1 | 2): number => Math.round(bottom[index] + (top[index] - bottom[index]) * share)
  return [mix(0), mix(1), mix(2), 255]
}

/** The opaque colours that a cell shows once alpha, inverse, dim and hidden are applied. */
export function shownColors({ fg, bg, attributes }: Style): Pick<Style, "fg" | "bg"> {
  const ground = over(bg, black)
  const [ink, paper] = attributes & Attribute.inverse ? [ground, over(fg, ground)] : [fg, ground]
  const opacity = attributes & Attribute.hidden ? 0 : attributes & Attribute.dim ? dimOpacity : 1
  return { fg: over(ink, paper, opacity), bg: paper }
}

/** A colour as `#rrggbb`. */
export const hexColor = ([red, green, blue]: Rgba): string =>
  `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`
