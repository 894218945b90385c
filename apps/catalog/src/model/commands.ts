import type { Manifest } from "@drive/capture/manifest"

/** One word of a shell command, whatever it holds. */
const word = (text: string): string => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)

function setFlags({ revision, version, theme }: Manifest): Array<string> {
  const source = revision === undefined ? [version] : ["/path/to/opencode", "--revision", revision.commit]
  return ["--opencode", ...source, "--theme", theme]
}

const command = (script: string, words: ReadonlyArray<string>): string =>
  `npm run ${script} -- ${words.map(word).join(" ")}`

/** The name for a state's files, before the extension. */
export const fileStem = (address: string): string => address.split("/").at(-1) ?? address

/** The command that writes a state's frame again. */
export const reproduceCommand = (set: Manifest, address: string): string =>
  command("catalog:reproduce", [address, ...setFlags(set), "--output", `${fileStem(address)}.frame.json`])

/** The command that captures one flow of a set again. */
export const captureCommand = (set: Manifest, flow: string, ...flags: ReadonlyArray<string>): string =>
  command("catalog:capture", [...setFlags(set), "--flow", flow, ...flags])
