import { groupBy } from "@drive/frame"
import type { FlowEntry, TriedCommand } from "../manifest.ts"
import { plural } from "../wording.ts"

/** A command whose screen is another's has been seen all the same. */
const isShown = ({ leftOut, same }: TriedCommand): boolean => leftOut === undefined || same !== undefined

const mostNamed = 8

/** Many commands of one family are named by what their ids begin with. */
function nameAll(ids: ReadonlyArray<string>): string {
  const families = groupBy(ids.toSorted(), (id) => id.split(".")[0])
  return Array.from(families, ([family, own]) =>
    own.length > mostNamed ? `${own.length} of ${family}.*` : own.join(", "),
  ).join(", ")
}

/** How many of the commands that a flow tried have a state, and why each of the others has none. */
export function describeCoverage({ id, commands = [] }: FlowEntry): ReadonlyArray<string> {
  // Enter is a step into a command, and no command itself.
  const byCommand = groupBy(
    commands.filter((tried) => !tried.id.endsWith("--enter")),
    ({ command }) => command,
  )
  const left = [...byCommand].filter(([, tries]) => !tries.some(isShown))
  const reasons = groupBy(left, ([, [first]]) => first?.leftOut)
  if (byCommand.size === 0) return []
  return [
    `${id}: ${byCommand.size - left.length} of ${plural(byCommand.size, "command")} have a state. The manifest lists each.`,
    ...Array.from(reasons, ([reason, own]) => `  ${reason} ${nameAll(own.map(([command]) => command))}`),
  ]
}
