import * as Effect from "effect/Effect"
import { runMain } from "../run-main.ts"
import { examples, type Verbs } from "./verb.ts"

export const mcpVerbs: Verbs = (program) => {
  program
    .command("mcp")
    .description("serve start, stop, list and the commands of send as MCP tools, on standard input and output")
    .addHelpText("after", examples("claude mcp add drive -- opencode-drive mcp"))
    .action(() =>
      runMain(
        Effect.flatMap(
          Effect.promise(() => import("../mcp/server.ts")),
          ({ serveMcp }) => serveMcp,
        ),
      ),
    )
}
