import * as Effect from "effect/Effect"
import { runMain } from "../run-main.ts"
import { examples, type Verbs } from "./verb.ts"

export const mcpVerbs: Verbs = (program) => {
  program
    .command("mcp")
    .description("offer Drive to an agent as an MCP server, on standard input and output")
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
