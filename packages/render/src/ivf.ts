/** IVF is the plainest container that gives each raw frame a time, so an unchanged screen need not be sent again. */
export function ivfHeader(tag: string, width: number, height: number, fps: number): Buffer {
  const header = Buffer.alloc(32)
  header.write("DKIF", 0, "latin1")
  header.writeUInt16LE(header.length, 6)
  header.write(tag, 8, "latin1")
  header.writeUInt16LE(width, 12)
  header.writeUInt16LE(height, 14)
  header.writeUInt32LE(fps, 16)
  header.writeUInt32LE(1, 20)
  return header
}

/** What precedes the pixels of the frame that shows from `tick` on. */
export function ivfFrameHeader(bytes: number, tick: number): Buffer {
  const header = Buffer.alloc(12)
  header.writeUInt32LE(bytes, 0)
  header.writeUInt32LE(tick, 4)
  return header
}
