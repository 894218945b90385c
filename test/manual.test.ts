// What can be checked of the manual without running it.
import { existsSync, readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, test } from "vitest"
import { createProgram } from "../packages/cli/src/main.ts"
import { commands, flagOf } from "../packages/cli/src/table/index.ts"
import { fence, pages, textOf } from "../scripts/manual/pages.ts"
import { root } from "./support/user-project.ts"

const prose = (page) => textOf(page).replace(fence, "")

/** As GitHub makes them. */
const anchorsOf = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  )

const links = pages.flatMap((page) =>
  Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    page,
    target: path === "" ? page : join(dirname(page), path),
    anchor,
  })),
)

test("every link leads to a file, and to a heading in it", () => {
  const resolves = ({ target, anchor }) =>
    existsSync(join(root, target)) && (anchor === undefined || anchorsOf(target).includes(anchor))
  expect(links.length).toBeGreaterThan(100)
  expect(links.filter((link) => !resolves(link))).toEqual([])
})

test("every page and picture is linked to", () => {
  const pictures = readdirSync(join(root, "docs/images")).map((name) => `docs/images/${name}`)
  const linked = new Set([
    "README.md",
    ...links.filter(({ page, target }) => page !== target).map(({ target }) => target),
  ])
  expect([...pages, ...pictures].filter((file) => !linked.has(file))).toEqual([])
})

test("every command line that the manual shows has only flags that its command takes", () => {
  const known = new Map(
    createProgram().commands.map((command) => [command.name(), ["--help", ...command.options.map(({ long }) => long)]]),
  )
  known.get("send").push("--json", "--tui", "--command.NAME", ...commands.map(flagOf))
  const unknown = pages.flatMap((page) => {
    const lines = textOf(page)
      .replaceAll("\\\n", "")
      .matchAll(/(?:^|[`(]|npx )opencode-drive ([a-z]+)(.*?)(?=`| -- |$)/gm)
    return [...lines].flatMap(([, verb, rest]) =>
      known.has(verb)
        ? (rest.match(/(?<= )--[\w.-]+/g) ?? [])
            .filter((flag) => !known.get(verb).includes(flag))
            .map((flag) => `${page}: ${verb} ${flag}`)
        : `${page}: ${verb}`,
    )
  })
  expect(unknown).toEqual([])
})
