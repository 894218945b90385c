import { complete, readText } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import {
  type McpContent,
  decodeArguments,
  inputSchemaOf,
  type McpTool,
  optional,
  pictureContent,
  textContent,
} from "./tool.ts"

const Params = Schema.Struct({
  folder: optional(
    Schema.String,
    "A checkout of OpenCode, a plugin, or a folder with themes; by default the working folder.",
  ),
  base: optional(Schema.String, "The revision to compare with; by default where the branch left the default one."),
  flow: optional(Schema.Array(Schema.String), "The ids of the only flows to run, which is quicker."),
  theme: optional(Schema.Array(Schema.String), "Names of themes, or paths of theme files."),
  opencode: optional(Schema.String, "The version or the path of the OpenCode that a plugin or a theme runs on."),
  scenarios: optional(Schema.String, "The path of a module with flows, in place of OpenCode's."),
  add: optional(Schema.Array(Schema.String), "The paths of modules with more flows."),
})

/** The part of `review --json` that is read here. */
interface Result {
  readonly summary: string
  readonly changed: ReadonlyArray<{ readonly address: string; readonly pictures: Readonly<Record<string, string>> }>
}

/** One colour of a theme can change every state, and a model's context has room for only so much. */
const shown = { states: 3, characters: 40_000 }

const picturesOf = ({ address, pictures }: Result["changed"][number]): Effect.Effect<McpContent, Error> =>
  Effect.map(Effect.forEach(Object.values(pictures), pictureContent), (each) => [
    ...textContent(`${address}: ${Object.keys(pictures).join(", ")}`),
    ...each.flat(),
  ])

const run = Effect.fnUntraced(function* ({
  folder = ".",
  ...flags
}: typeof Params.Type): Effect.fn.Return<McpContent, Error> {
  const options = Object.entries(flags).flatMap(([name, values]) =>
    [values].flat().map((value) => `--${name}=${value}`),
  )
  // Flows are the user's code, which must not print into this server's protocol.
  const { stdout, stderr } = yield* complete([
    process.execPath,
    distFile("bin.cjs"),
    "review",
    "--json",
    ...options,
    "--",
    folder,
  ])
  const lines = stdout.split("\n").filter((line) => line.startsWith('{"format"'))
  const results = lines.map((line) => JSON.parse(line) as Result)
  if (results[0] === undefined) return yield* commandError(stderr.trim())
  const { summary } = results[0]
  // The rows of its tables hold only pictures.
  const text = (yield* readText(summary)).replace(/^[|!].*\n+/gm, "")
  const more = text.length > shown.characters ? "\nIt goes on there." : ""
  const pictures = yield* Effect.forEach(results.flatMap(({ changed }) => changed).slice(0, shown.states), picturesOf)
  return [
    ...textContent(`${text.slice(0, shown.characters)}\nAll pictures lie beside ${summary}${more}`),
    ...pictures.flat(),
  ]
})

/** `opencode-drive review`. Cancelling the call ends it. */
export const reviewTool: McpTool = {
  definition: {
    name: "review",
    description:
      "Show which screens the uncommitted and committed work in a folder has changed: the text that differs, and pictures of the first few. It needs no instance. The first call can take minutes; what cannot have changed is not run again.",
    inputSchema: inputSchemaOf(Params),
  },
  call: (args) => Effect.flatMap(decodeArguments("review", Params, args), run),
}
