import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { connectTo, runningInstances } from "../client.ts"
import { commandError, isStepError } from "../errors.ts"
import { ask } from "../rpc.ts"
import type { SendCommand } from "../table/command.ts"
import { commands, resultText } from "../table/index.ts"
import type { OwnedInstances } from "./owned.ts"
import { reviewTool } from "./review.ts"
import { decodeArguments, inputSchemaOf, type McpTool, optional, pictureContent, textContent, tool } from "./tool.ts"

const aim = "The instance; by default the last that start made."

const startParams = Schema.Struct({
  instance: optional(Schema.String, "A name for it; by default a new one."),
  opencode: optional(Schema.String, "The path of an OpenCode program, or a version to fetch."),
  dev: optional(Schema.String, "The path of an OpenCode checkout, to run from its source."),
  cols: optional(Schema.Int, "100 by default."),
  rows: optional(Schema.Int, "40 by default."),
  theme: optional(Schema.String, "A name, or the path of a theme file."),
  plugin: optional(Schema.Array(Schema.String), "Plugins to load: paths, or npm packages."),
  project: optional(Schema.String, "The path of a folder to copy in as the project."),
  session: optional(Schema.String, "The path of a file from opencode export, to open."),
  replay: optional(Schema.Boolean, "Play that session's turns through the simulated model."),
  record: optional(Schema.Boolean, "Record a video, which stop exports."),
  script: optional(Schema.String, "The path of a script to run."),
  recordScript: optional(Schema.String, "A new file, to write the calls into as a program."),
})

const lifecycleTools = (owned: OwnedInstances): ReadonlyArray<McpTool> => [
  tool(
    "start",
    "Start an isolated OpenCode with a simulated model. It ends with this server, or on stop.",
    startParams,
    ({ instance, ...options }) =>
      Effect.map(owned.start({ ...options, name: instance }), ({ name, output }) => `${output}Started "${name}".`),
  ),
  tool(
    "stop",
    "End an instance, and give the paths of its recordings.",
    Schema.Struct({ instance: optional(Schema.String, aim) }),
    Effect.fnUntraced(function* ({ instance }) {
      const name = yield* owned.aimedAt(instance)
      const { recordings, errors, kept } = yield* owned.stop(name)
      const keeping = kept === undefined ? "" : ` Its artifacts are kept in ${kept}`
      const text = [`Stopped "${name}".${keeping}`, ...recordings, ...errors].join("\n")
      return errors.length > 0 ? yield* commandError(text) : text
    }),
  ),
  tool(
    "list",
    "The running instances. An instance's project is in the folder files below its artifacts.",
    Schema.Record(Schema.String, Schema.Never),
    () => Effect.map(runningInstances, (instances) => JSON.stringify(instances)),
  ),
]

/** Models' APIs take no dots in a tool's name. */
const withUnderscores = (text: string): string =>
  text.replace(/\b(?:ui|llm|trace)(?:\.\w+)+/g, (name) => name.replaceAll(".", "_"))

/** What a command is aimed at. The supervisor checks its other arguments. */
const targetParams = Schema.Struct({
  instance: Schema.UndefinedOr(Schema.String),
  tui: Schema.UndefinedOr(Schema.String),
})

function commandTool(owned: OwnedInstances, command: SendCommand): McpTool {
  const name = withUnderscores(command.name)
  const example = command.example === undefined ? "" : ` Example: ${JSON.stringify(command.example)}`
  const inputSchema = inputSchemaOf(command.params, {
    instance: { type: "string", description: aim },
    ...(name.startsWith("ui_") && { tui: { type: "string", description: "A TUI that a script launched." } }),
  })
  return {
    definition: { name, description: withUnderscores(command.summary) + example, inputSchema },
    // Each call has a connection of its own, so that cancelling it hangs up, which ends a wait.
    call: Effect.fnUntraced(function* ({ instance, tui, ...params }) {
      // Some models write null for an argument that they leave out.
      const target = yield* decodeArguments(name, targetParams, {
        instance: instance ?? undefined,
        tui: tui ?? undefined,
      })
      const supervisor = yield* connectTo(yield* owned.aimedAt(target.instance))
      const batch = { steps: [{ command: command.name, params }], tui: target.tui }
      const [outcome] = yield* Effect.mapError(ask(supervisor, "run", batch), (error) =>
        isStepError(error) ? commandError(`${name}: ${error.message}`, error) : error,
      )
      if (outcome === undefined || "error" in outcome) return yield* commandError(`${name}: ${outcome?.error}`)
      const text = resultText(outcome.result)
      return command.picture ? yield* pictureContent(text) : textContent(text)
    }, Effect.scoped),
  }
}

/** `review`, `start`, `stop`, `list`, and a tool for each row of the command table. */
export const mcpTools = (owned: OwnedInstances): ReadonlyArray<McpTool> => [
  reviewTool,
  ...lifecycleTools(owned),
  ...commands.map((command) => commandTool(owned, command)),
]
