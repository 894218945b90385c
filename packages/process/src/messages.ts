import type { Readable, Writable } from "node:stream"

/** The largest message that a socket of Drive's takes. */
export const maxMessageBytes = 32 << 20

const tooLarge = (): Error => new Error(`A message is over the limit of ${maxMessageBytes >> 20} MB.`)

/** Sends one message: a line of JSON. Throws if it is too long. */
export function sendMessage(stream: Writable, message: unknown): boolean {
  const line = Buffer.from(`${JSON.stringify(message)}\n`)
  if (line.length > maxMessageBytes) throw tooLarge()
  return stream.write(line)
}

/** Calls `receive` with each message. A line that is too long or not JSON ends the stream with an error. */
export function onMessages(stream: Readable, receive: (message: unknown) => void): void {
  let parts: Array<Buffer> = []
  let size = 0
  stream.on("data", (chunk: Buffer) => {
    for (let start = 0; start < chunk.length && !stream.destroyed;) {
      const newline = chunk.indexOf(10, start)
      const stop = newline < 0 ? chunk.length : newline
      parts.push(chunk.subarray(start, stop))
      size += stop - start
      start = stop + 1
      if (size > maxMessageBytes) stream.destroy(tooLarge())
      else if (newline >= 0) deliver()
    }
  })

  function deliver(): void {
    const line = Buffer.concat(parts).toString()
    parts = []
    size = 0
    let message: unknown
    try {
      message = JSON.parse(line)
    } catch (cause) {
      stream.destroy(cause as Error)
      return
    }
    receive(message)
  }
}
