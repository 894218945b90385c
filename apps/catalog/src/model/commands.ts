import type { Manifest } from "@drive/capture/browser"
import { shellQuote } from "@drive/process/text"
import { currentSite } from "./site.ts"

/** One word of a shell command, whatever it holds. The site's paths may start at the home folder. */
const word = (text: string): string => (text.startsWith("~/") ? `~/${shellQuote(text.slice(2))}` : shellQuote(text))

/** Sets of the first release do not say where their checkout, theme file or flows were. */
function setFlags({ flags, revision, version, theme }: Manifest): ReadonlyArray<string> {
  const source = revision === undefined ? [version] : ["/path/to/opencode", "--revision", revision.commit]
  return flags ?? ["--opencode", ...source, "--theme", theme]
}

/** Whether a command can make a set again. That of a theme file at an earlier commit, for one, cannot. */
export const isRepeatable = ({ flags, flows }: Manifest): boolean =>
  flags !== undefined || flows.every(({ madeFrom }) => madeFrom === undefined)

/** `npx` finds the command in a project, in a global install and in Drive's own checkout. */
const command = (...words: ReadonlyArray<string>): string => `npx opencode-drive ${words.map(word).join(" ")}`

/** The name for a state's files, before the extension. */
export const fileStem = (address: string): string => address.split("/").at(-1) ?? address

/** The command that writes a state's frame again. */
export const reproduceCommand = (set: Manifest, address: string): string =>
  command("reproduce", address, ...setFlags(set), "--output", `${fileStem(address)}.frame.json`)

/** The command that captures into this site's folder of sets. */
export const captureCommand = (...flags: ReadonlyArray<string>): string =>
  command("capture", ...flags, "--out", currentSite.get().out ?? "captures")

/** The command that captures one flow of a set again. */
export const recaptureCommand = (set: Manifest, flow: string, ...flags: ReadonlyArray<string>): string =>
  captureCommand(...setFlags(set), "--flow", flow, ...flags)
