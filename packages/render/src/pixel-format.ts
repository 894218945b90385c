/** How a picture lies in memory: planes one after the other, whose rows all have the same length. */
export interface PixelFormat {
  /** The four characters by which ffmpeg knows it. */
  readonly tag: string
  readonly bytesPerPixel: number
  /** The height of each plane, as a share of the picture's. */
  readonly planes: ReadonlyArray<number>
  /** What follows the pixels of each frame, where they are numbers of colours. */
  readonly palette?: Uint8Array
  /** How many shades the edge of a glyph has between its two colours, where that is fewer than its font gives. */
  readonly edgeShades?: number
  readonly fromRgb: (rgb: Uint8Array, width: number) => Uint8Array
}

/** Three bytes a pixel. */
export const rgb24: PixelFormat = { tag: "RGB\x18", bytesPerPixel: 3, planes: [1], fromRgb: (rgb) => rgb }

/** The BT.601 matrix, in limited range. With BT.709's, Chromium's software decoding is ten levels off in blue. */
function toNv12(rgb: Uint8Array, width: number): Uint8Array {
  const pixels = rgb.length / 3
  const out = new Uint8Array(pixels * 1.5)
  const chroma = new Float32Array(pixels / 2)
  for (let pixel = 0; pixel < pixels; pixel++) {
    const red = rgb[pixel * 3] ?? 0
    const blue = rgb[pixel * 3 + 2] ?? 0
    const luma = 0.299 * red + 0.587 * (rgb[pixel * 3 + 1] ?? 0) + 0.114 * blue
    const pair = Math.floor(pixel / width / 2) * width + ((pixel % width) & ~1)
    out[pixel] = Math.round(16 + (luma * 219) / 255)
    chroma[pair] = (chroma[pair] ?? 0) + (blue - luma) / 1.772
    chroma[pair + 1] = (chroma[pair + 1] ?? 0) + (red - luma) / 1.402
  }
  chroma.forEach((sum, index) => (out[pixels + index] = Math.round(128 + (sum / 4) * (224 / 255))))
  return out
}

/** YUV 4:2:0 as x264 keeps it, so that ffmpeg converts nothing. Cells have even sides, so each converts alone. */
export const nv12: PixelFormat = { tag: "NV12", bytesPerPixel: 1, planes: [1, 0.5], fromRgb: toNv12 }
