import { writeSync } from "node:fs"

/** Writes all of a text to a descriptor. `process.stdout` would cost a tenth of the whole of `send` to set up. */
export function print(descriptor: number, text: string): void {
  const bytes = Buffer.from(text)
  for (let offset = 0; offset < bytes.length;) {
    try {
      offset += writeSync(descriptor, bytes, offset)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      // The reader has gone, as `head` does, or its pipe is full for now.
      if (code === "EPIPE") return
      if (code !== "EAGAIN") throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}
