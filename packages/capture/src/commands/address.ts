// The id of a state that a command draws is START--COMMAND, or START--COMMAND--STEP, so it names its own recipe.
import type { UiCommand } from "@drive/opencode"
import { digest } from "../digest.ts"

/** The way to such a state: one of a flow's own states, a command's name, and that of a step into what it opens. */
export interface Route {
  readonly from: string
  readonly command: string
  readonly step?: string | undefined
}

/** The name of the step that presses Enter. Any other step is a command. */
export const enterStep = "enter"

/** The id of the state at the end of a route. */
export const idOf = ({ from, command, step }: Route): string => [from, command, step].filter(Boolean).join("--")

/** The route that an id stands for, if it starts at one of these states. */
export function routeOf(id: string, starts: ReadonlyArray<string>): Route | undefined {
  const names = id.split("--")
  const [from = "", command, step] = names
  const isSound = names.length <= 3 && names.every((name) => /^[a-z\d]+(-[a-z\d]+)*$/.test(name))
  return isSound && starts.includes(from) && command !== undefined ? { from, command, step } : undefined
}

/** Two of these and a state's id must fit in a file's name. */
const longestName = 60

/** Some commands by the names that they have in addresses, in order. An id that loses too much in that gets a digest. */
export function byName(commands: ReadonlyArray<UiCommand>): ReadonlyMap<string, UiCommand> {
  const named = new Map<string, UiCommand>()
  for (const command of commands.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const words =
      command.id
        .toLowerCase()
        .slice(0, longestName)
        .match(/[a-z\d]+/g) ?? []
    const name = words.join("-")
    const isWhole = /^[ -~]+$/.test(command.id) && command.id.length <= longestName
    const isFree = name !== "" && name !== enterStep && !named.has(name)
    named.set(isWhole && isFree ? name : [...words, digest(command.id).slice(0, 6)].join("-"), command)
  }
  return named
}
