import { readdirSync, readFileSync } from "node:fs"

/** Who took a lock. The holder is alive exactly as long as `socket` takes connections, whatever became of `pid`. */
export interface Holder {
  readonly token: string
  readonly pid: number
  readonly socket: string
}

/** The last process to take the lock at `path`, alive or not. Loads nothing, for commands that must start fast. */
export function readHolder(path: string): Holder | undefined {
  try {
    const [token] = readdirSync(path)
    return token === undefined ? undefined : (JSON.parse(readFileSync(`${path}/${token}`, "utf8")) as Holder)
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined
    throw cause
  }
}

/** The errors that prove that nobody listens. Any other, as in a sandbox that forbids sockets, says nothing of that. */
export const meansNobody = (code: string | undefined): boolean =>
  /^E(NOENT|CONNREFUSED|CONNRESET|NOTSOCK)$/.test(code ?? "")
