import { complete } from "@drive/process"
import * as Effect from "effect/Effect"

/** These programs need no more, and the rest holds the keys. */
const { PATH, HOME, XDG_CONFIG_HOME } = process.env
const env = { PATH, HOME, XDG_CONFIG_HOME }

/** Whether the letters of `query` come in `path` in their order. */
function hasInOrder(path: string, query: string): boolean {
  let at = 0
  for (const letter of query) if ((at = path.indexOf(letter, at) + 1) === 0) return false
  return true
}

/** The project's files that fit what was typed after `@`, best first. Ignored files are left out. */
export const findFiles = Effect.fnUntraced(function* (
  cwd: string,
  typed: string,
  limit: number,
): Effect.fn.Return<Array<string>, Error> {
  const { rgPath } = yield* Effect.promise(() => import("@vscode/ripgrep"))
  const { stdout } = yield* complete([rgPath, "--no-config", "--files", "--hidden", "--null", "--glob=!.git"], {
    cwd,
    env,
  })
  const query = typed.toLowerCase()
  return stdout
    .split("\0")
    .filter((path) => path !== "" && hasInOrder(path.toLowerCase(), query))
    .map((path) => ({ path, scattered: Number(!path.toLowerCase().includes(query)) }))
    .toSorted((a, b) => a.scattered - b.scattered || a.path.length - b.path.length)
    .slice(0, limit)
    .map(({ path }) => path)
})

/** The branch that a folder is on, if it is in a repository. */
export const branchOf = (cwd: string): Effect.Effect<string | undefined> =>
  Effect.match(complete(["git", "branch", "--show-current"], { cwd, env }), {
    onSuccess: ({ stdout }) => stdout.trim() || undefined,
    onFailure: () => undefined,
  })
