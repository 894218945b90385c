import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs"
import { StringDecoder } from "node:string_decoder"
import { codeOf, type FileSystemError, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"

/** Reads the lines of a log as it grows. The file may not exist yet, and may be removed or replaced. */
export class LogReader {
  /** Kept open, so that the last lines of a file can be read after it has been removed. */
  private file: number | undefined
  private unfinished = ""
  private readonly decoder = new StringDecoder()
  private readonly buffer = Buffer.allocUnsafe(1 << 16)

  constructor(
    private readonly path: string,
    private readonly onLines: (lines: ReadonlyArray<string>) => Effect.Effect<void>,
  ) {}

  /** Passes on the whole lines that are new. */
  read(): Effect.Effect<void, FileSystemError> {
    return Effect.gen({ self: this }, function* () {
      const inode = yield* tryFile("read", this.path, () => statSync(this.path, { throwIfNoEntry: false })?.ino)
      yield* this.drain()
      if (inode === undefined || (this.file !== undefined && fstatSync(this.file).ino === inode)) return
      yield* this.close()
      this.file = yield* tryFile("read", this.path, () => openSync(this.path, "r")).pipe(
        Effect.catch((error) => (codeOf(error.cause) === "ENOENT" ? Effect.undefined : Effect.fail(error))),
      )
      yield* this.drain()
    })
  }

  /** Passes on a last line that has no end, and lets go of the file. */
  close(): Effect.Effect<void> {
    return Effect.suspend(() => {
      const last = this.unfinished + this.decoder.end()
      if (this.file !== undefined) closeSync(this.file)
      this.file = undefined
      this.unfinished = ""
      return last === "" ? Effect.void : this.onLines([last])
    })
  }

  private drain(): Effect.Effect<void, FileSystemError> {
    return Effect.gen({ self: this }, function* () {
      const { file, buffer } = this
      if (file === undefined) return
      const next = tryFile("read", this.path, () => readSync(file, buffer))
      for (let length = yield* next; length > 0; length = yield* next) {
        const lines = this.decoder.write(buffer.subarray(0, length)).split("\n")
        lines[0] = this.unfinished + lines[0]
        this.unfinished = lines.pop() ?? ""
        yield* this.onLines(lines)
      }
    })
  }
}
