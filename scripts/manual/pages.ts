// Reads the manual, for the tests of its examples and links and for the script that makes its pictures.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"

const root = resolve(import.meta.dirname, "../..")

/** A fenced block. After its language may stand `fragment`, `output` or `title="FILE"`, as CONTRIBUTING.md explains. */
export interface Block {
  readonly language: string
  readonly kind: "example" | "fragment" | "output" | "file"
  /** Where the reader is told to save it. */
  readonly file: string
  readonly code: string
  readonly line: number
}

/** Every page of the manual, from the root of the repository. */
export const pages: ReadonlyArray<string> = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "skills/opencode-drive/SKILL.md",
  ...readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
]

/** Matches a fenced block, with its language, what follows that, and its code. */
export const fence = /^```(\w*) ?(.*)\n([^]*?)^```$/gm

/** The Markdown of a page. */
export const textOf = (page: string): string => readFileSync(join(root, page), "utf8")

/** The blocks of a page, in order. */
export function blocksOf(page: string): ReadonlyArray<Block> {
  const text = textOf(page)
  return Array.from(text.matchAll(fence), ({ 1: language = "", 2: note = "", 3: code = "", index }) => {
    const file = /^title="(.+)"$/.exec(note)?.[1] ?? ""
    const kind = note === "fragment" || note === "output" ? note : file === "" ? "example" : "file"
    return { language, kind, file, code, line: text.slice(0, index).split("\n").length }
  })
}

/** Saves a file in a folder, as a reader would. */
export function save(folder: string, { file, code }: Pick<Block, "file" | "code">): void {
  mkdirSync(dirname(join(folder, file)), { recursive: true })
  writeFileSync(join(folder, file), code)
}

/** A block for `sh -e`, in which a line that ends in `# exits with N` fails unless it does. */
export const shellScript = (code: string): string =>
  code.replace(/^(.*?) +# exits with (\d+)$/gm, 'status=0; $1 || status=$$?; test "$$status" = $2')

/** Makes this checkout the global package below `prefix`, and gives the variables of a reader who has it so. */
export function installGlobally(prefix: string): Record<string, string> {
  for (const folder of ["bin", "lib/node_modules"]) mkdirSync(join(prefix, folder), { recursive: true })
  symlinkSync(root, join(prefix, "lib/node_modules/opencode-drive"))
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${join(root, "dist/bin.cjs")}" "$@"\n`
  writeFileSync(join(prefix, "bin/opencode-drive"), launcher, { mode: 0o755 })
  writeFileSync(join(prefix, "gitconfig"), "[user]\nname = Reader\nemail = reader@example.invalid\n")
  return {
    PATH: [join(prefix, "bin"), join(root, "node_modules/.bin"), process.env.PATH].join(":"),
    npm_config_prefix: prefix,
    GIT_CONFIG_GLOBAL: join(prefix, "gitconfig"),
  }
}
