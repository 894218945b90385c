import { Llm, type LlmRequest } from "@drive/llm"

/** What the model says where nobody has written its part. OpenCode insists on this heading in a summary. */
export const standardText = { reply: "This is a simulated reply.", summary: "## Objective\nA simulated summary." }

/** The response to a request that finds nothing queued. */
export const standardReply = ({ kind }: LlmRequest): ReadonlyArray<Llm.Output> => [
  Llm.text(kind === "compaction" ? standardText.summary : standardText.reply),
]
