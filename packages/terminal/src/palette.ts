import type { Rgba } from "@drive/frame"

/** The colour with these 24 bits. */
export const fromHex = (hex: number): Rgba => [(hex >> 16) & 255, (hex >> 8) & 255, hex & 255, 255]

export const defaultForeground = 0xffffff
export const defaultBackground = 0x000000

const named = [
  0x000000, 0xcd3131, 0x0dbc79, 0xe5e510, 0x2472c8, 0xbc3fbc, 0x11a8cd, 0xe5e5e5, 0x666666, 0xf14c4c, 0x23d18b,
  0xf5f543, 0x3b8eea, 0xd670d6, 0x29b8db, 0xffffff,
]

const cubeLevel = (step: number): number => (step === 0 ? 0 : 55 + step * 40)

/** An entry of the 256-colour table: 16 named colours, a 6x6x6 cube, then 24 greys. */
export function indexedColor(index: number): number {
  if (index >= 232) return (8 + (index - 232) * 10) * 0x010101
  const cube = index - 16
  return (
    named[index] ??
    (cubeLevel(Math.floor(cube / 36)) << 16) | (cubeLevel(Math.floor(cube / 6) % 6) << 8) | cubeLevel(cube % 6)
  )
}

/** A colour as a terminal reports it in answer to a query. */
export const reportColor = (hex: number): string =>
  `rgb:${fromHex(hex)
    .slice(0, 3)
    .map((level) => (level * 0x101).toString(16).padStart(4, "0"))
    .join("/")}`
