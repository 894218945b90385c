import { existsSync, readdirSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { ancestors, isInside } from "@drive/process"

const entriesOf = (folder: string) => (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])

/** Where the links lead that are in a folder, or in those of its own folders that `enters` picks. */
const linksIn = (folder: string, enters: (name: string) => boolean): Array<string> =>
  entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isSymbolicLink()) return existsSync(path) ? [realpathSync(path)] : []
    return entry.isDirectory() && enters(entry.name) ? linksIn(path, () => false) : []
  })

/** The packages that code in a folder can import. Those of a workspace are links to elsewhere. */
export const packagesFor = (folder: string): Array<string> =>
  ancestors(folder)
    .map((above) => join(above, "node_modules"))
    .filter((modules) => existsSync(modules))
    .flatMap((modules) => [realpathSync(modules), ...linksIn(modules, (name) => name.startsWith("@"))])

const holdsHome = (folder: string): boolean => folder === homedir() || isInside(folder, homedir())

/** What a plugin may import from: the project whose `.opencode` has it, its package, or else its folder. Never a home. */
function sourceOf(plugin: string): string {
  const above = ancestors(statSync(plugin).isDirectory() ? plugin : dirname(plugin)).filter(
    (folder) => !holdsHome(folder),
  )
  const project = above.find((folder) => isInside(join(folder, ".opencode"), plugin))
  return project ?? above.find((folder) => existsSync(join(folder, "package.json"))) ?? above[0] ?? plugin
}

/** Where the code is of the plugins that are linked into a folder, with that of their dependencies. */
export const pluginFiles = (linked: string): Array<string> =>
  linksIn(linked, () => true).flatMap((plugin) => [sourceOf(plugin), ...packagesFor(plugin)])
