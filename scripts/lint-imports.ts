// Holds the source to the import rules of docs/architecture.md. A package's `exports` keep others to its entry.
import { readdirSync, readFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { root } from "./bundle.ts"

/** A package may import only those before it. */
const order = [
  "frame",
  "process",
  "terminal",
  "render",
  "trace",
  "llm",
  "opencode",
  "driver",
  "capture",
  "explore",
  "cli",
  "testing",
  "agent",
]

/** Folders that may import less than their package. `allowed` is tried on a package's name, or a file's path in it. */
const narrower = [
  {
    folder: "packages/frame/src",
    allowed: /^(?!node:|effect\/)/,
    why: "Frames must work in a browser, and cost it little.",
  },
  {
    folder: "packages/driver/src/screen",
    allowed: /^(node:|effect\/|@drive\/(frame|process|terminal|render)$|src\/(screen\/|media\.ts))/,
    why: "A screen session knows nothing of OpenCode.",
  },
]

function problemWith(name: string, file: string, specifier: string): string | undefined {
  const inPackage = specifier.startsWith(".") && relative(join("packages", name), join(dirname(file), specifier))
  if (inPackage && inPackage.startsWith(".."))
    return inPackage.endsWith(".json") ? undefined : "Import another package by its name."
  if (specifier === "effect") return "Import the module, as in effect/Effect: the whole of Effect is slow to load."
  const other = /^@drive\/(\w+)/.exec(specifier)?.[1]
  const later =
    other === undefined
      ? /^(opencode-drive|open-claude-cli)\b/.test(specifier)
      : order.indexOf(other) >= order.indexOf(name)
  if (later) return `${name} may import only ${order.slice(0, order.indexOf(name)).join(", ") || "itself"}.`
  return narrower.find(({ folder, allowed }) => file.startsWith(`${folder}/`) && !allowed.test(inPackage || specifier))
    ?.why
}

function problemsIn(name: string, file: string): Array<string> {
  // What stands in a template is the code of some other program.
  const source = readFileSync(join(root, file), "utf8").replace(
    /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|`(?:\\[^]|[^`\\])*`/g,
    (token) => (token.startsWith('"') ? token : ""),
  )
  const specifiers = source.matchAll(/^(?:import |(?:import|export|\}) .*?from )"([^"]+)"|\bimport\("([^"]+)"\)/gm)
  const problems = Array.from(specifiers, ([, named, dynamic]) => named ?? dynamic ?? "").flatMap((specifier) => {
    const problem = problemWith(name, file, specifier)
    return problem === undefined ? [] : `${file} imports ${specifier}. ${problem}`
  })
  const wildcard = file === `packages/${name}/src/index.ts` && /^export (type )?\* from/m.test(source)
  return wildcard ? [...problems, `${file} has a wildcard. List what the package exports.`] : problems
}

const problems = readdirSync(join(root, "packages")).flatMap((name) =>
  order.includes(name)
    ? readdirSync(join(root, "packages", name, "src"), { recursive: true, encoding: "utf8" })
        .filter((file) => file.endsWith(".ts"))
        .flatMap((file) => problemsIn(name, join("packages", name, "src", file)))
    : `Give packages/${name} its place in scripts/lint-imports.ts.`,
)
for (const problem of problems) console.error(problem)
process.exitCode = problems.length > 0 ? 1 : 0
