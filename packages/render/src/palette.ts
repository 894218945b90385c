import type { PixelFormat } from "./pixel-format.ts"

/** A GIF has 256, and one stands for a pixel that has not changed. */
const maxColors = 255

const colorAt = (rgb: Uint8Array, pixel: number): number =>
  ((rgb[pixel * 3] ?? 0) << 16) | ((rgb[pixel * 3 + 1] ?? 0) << 8) | (rgb[pixel * 3 + 2] ?? 0)

const distance = (a: number, b: number): number =>
  ((a >> 16) - (b >> 16)) ** 2 + (((a >> 8) & 255) - ((b >> 8) & 255)) ** 2 + ((a & 255) - (b & 255)) ** 2

/** Text looks the same with seven shades at its edges, and takes a third less room. */
const indexed = { tag: "PAL\x08", bytesPerPixel: 1, planes: [1], edgeShades: 7 }

/** Chooses the colours of a GIF from its tiles, which are far fewer pixels than its frames. */
export class PaletteMaker {
  private readonly counts = new Map<number, number>()

  /** A format that draws nothing, and counts the colours that it is given. */
  readonly counting: PixelFormat = {
    ...indexed,
    fromRgb: (rgb) => {
      for (let pixel = 0; pixel < rgb.length / 3; pixel++) {
        const color = colorAt(rgb, pixel)
        this.counts.set(color, (this.counts.get(color) ?? 0) + 1)
      }
      return new Uint8Array(rgb.length / 3)
    },
  }

  /** The format for what has been counted. Each next colour is the one that is missed most, so flat ones stay exact. */
  finish(): PixelFormat {
    const seen = Array.from(this.counts, ([color, count]) => ({ color, count, error: 1 << 18, nearest: 0 }))
    const palette = Buffer.alloc(1024)
    for (let index = 0; index < maxColors; index++) {
      const { color, error } = seen.reduce((a, b) => (b.count * b.error > a.count * a.error ? b : a))
      if (error === 0) break
      palette.writeInt32LE(color | (255 << 24), index * 4)
      for (const one of seen) {
        const away = distance(one.color, color)
        if (away < one.error) [one.error, one.nearest] = [away, index]
      }
    }
    const indexes = new Map(seen.map(({ color, nearest }) => [color, nearest]))
    const fromRgb = (rgb: Uint8Array): Uint8Array =>
      new Uint8Array(rgb.length / 3).map((_, pixel) => indexes.get(colorAt(rgb, pixel)) ?? 0)
    return { ...indexed, palette, fromRgb }
  }
}
