/** How OpenTUI starts a line of its hidden console when a command, or a handler of keys or the mouse, has thrown. */
const handlerThrew = /\[(Keymap|KeyHandler)\].*error|^Error in .*handler/i

const describe = (error: unknown): string =>
  error instanceof Error ? `${error.name}: ${error.message}` : (JSON.stringify(error) ?? "undefined")

/** Collects what is thrown in this process and handled by nobody. The TUI itself shows none of it. */
export function watchUncaught(): { readonly errors: ReadonlySet<string>; readonly stop: () => void } {
  const errors = new Set<string>()
  const note = (error: unknown): void => void errors.add(describe(error))
  const { error: log } = console
  console.error = (...args: ReadonlyArray<unknown>) => {
    if (typeof args[0] === "string" && handlerThrew.test(args[0]) && args.length > 1) note(args.at(-1))
    log(...args)
  }
  process.on("uncaughtException", note).on("unhandledRejection", note)
  const stop = (): void => {
    console.error = log
    process.off("uncaughtException", note).off("unhandledRejection", note)
  }
  return { errors, stop }
}
