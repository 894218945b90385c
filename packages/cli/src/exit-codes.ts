/** What the command's exit status means. */
export const exitCode = { failure: 1, usage: 2, noInstance: 3 } as const

/** The message that goes with `exitCode.noInstance`. */
export const noInstanceMessage = (name: string): string =>
  `No instance called "${name}" is running. Start it with: opencode-drive start --name ${name}`
