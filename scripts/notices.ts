// Code that is bundled has left its package, and with it the licence that must travel along.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import type { Metafile } from "esbuild"

const root = resolve(import.meta.dirname, "..")

/** The folders of the packages that this process has bundled code of. */
const bundled = new Set<string>()

/** Notes the packages that went into a bundle. */
export function noteBundled({ outputs }: Metafile): void {
  for (const [path, { bytesInOutput }] of Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs))) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]
    if (folder !== undefined && bytesInOutput > 0) bundled.add(resolve(folder))
  }
}

interface Credits {
  readonly name: string
  readonly version: string
  readonly license?: string
  readonly author?: string | { readonly name: string }
  readonly repository?: string | { readonly url: string }
}

/** The terms of the MIT licence, as in Drive's own. */
export const mitTerms = (): string => readFileSync(join(root, "LICENSE"), "utf8").replace(/^[^]*?(?=Permission)/, "")

/** A package's licence files. Some under MIT ship none, and any other is a reason to stop. */
function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim()
  const { name, version, license, author, repository } = JSON.parse(read("package.json")) as Credits
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)\b/i.test(file))
    .map(read)
  if (texts.length === 0 && license !== "MIT") throw new Error(`${name} is bundled, and has no licence file.`)
  const credits = [
    `${name} ${version} (${license})`,
    typeof author === "object" ? author.name : author,
    typeof repository === "object" ? repository.url : repository,
  ]
  return [credits.filter(Boolean).join("\n"), ...(texts.length > 0 ? texts : [mitTerms().trim()])].join("\n\n")
}

/** Writes the licences of what this process has bundled, and of `others`: packages whose code came in another way. */
export function writeNotices(dist: string, others: ReadonlyArray<string> = [], remark = ""): void {
  const folders = [...bundled, ...others.map((name) => join(root, "node_modules", name))]
  const notices = [...new Set(folders.map(noticeOf))].toSorted()
  const parts = [`This folder holds code of the packages below. ${remark}`.trim(), ...notices]
  writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), `${parts.join(`\n\n${"-".repeat(80)}\n\n`)}\n`)
}

/** The same for a companion, whose package has no licence of its own beside `dist`. */
export function writeLicences(dist: string): void {
  cpSync(join(root, "LICENSE"), join(dist, "LICENSE"))
  writeNotices(dist)
}
