import * as Effect from "effect/Effect"
import * as z from "zod"
import type { Choice, Engine, Prompt } from "../engine.ts"
import { RequestError } from "../errors.ts"
import type { UserPart } from "../session/writer.ts"

const text = z.string().optional()
const textPart = z.object({ type: z.literal("text"), text: z.string(), synthetic: z.boolean().optional() })
const filePart = z.object({ type: z.literal("file"), mime: z.string(), url: z.string(), filename: text })
const turn = {
  messageID: z
    .string()
    .regex(/^msg\w{1,64}$/)
    .optional(),
  agent: text,
  variant: text,
}

/** A model, as a request names it. */
export const modelRef = z.object({ providerID: z.string(), modelID: z.string() })

/** The body of a prompt. */
export const promptBody = z.object({
  ...turn,
  model: modelRef.optional(),
  parts: z.array(z.discriminatedUnion("type", [textPart, filePart])).max(1000),
})
export type PromptBody = z.infer<typeof promptBody>

/** The body of a slash command, read as the prompt that it stands for. */
export const commandBody: z.ZodType<PromptBody> = z
  .object({
    ...turn,
    model: text,
    command: z.string(),
    arguments: z.string(),
    parts: z.array(filePart).max(1000).default([]),
  })
  .transform(({ model, command, arguments: rest, parts, ...others }) => {
    const [providerID = "", ...name] = model?.split("/") ?? []
    return {
      ...others,
      model: model === undefined ? undefined : { providerID, modelID: name.join("/") },
      parts: [{ type: "text" as const, text: `/${command} ${rest}`.trim() }, ...parts],
    }
  })

const refuse = (message: string): Effect.Effect<never, RequestError> =>
  Effect.fail(new RequestError({ status: 400, message }))

/** What a request chose. What it leaves out is the engine's default. */
export function choiceOf(engine: Engine, given: Omit<PromptBody, "parts">): Effect.Effect<Choice, RequestError> {
  const model = engine.models.find(({ id }) => id === (given.model?.modelID ?? id))
  const agent = engine.agents.find((name) => name === (given.agent ?? name))
  const effort = model?.efforts.find((level) => level === given.variant)
  const lacks = (what: string, names: ReadonlyArray<string>): Effect.Effect<never, RequestError> =>
    refuse(`${engine.name} has no ${what}. It has: ${names.join(", ") || "none"}.`)
  if (model === undefined)
    return lacks(
      `model ${given.model?.modelID}`,
      engine.models.map(({ id }) => id),
    )
  if (agent === undefined) return lacks(`agent ${given.agent}`, engine.agents)
  if (effort === undefined && given.variant && given.variant !== "default")
    return lacks(`variant ${given.variant}`, model.efforts)
  return Effect.succeed({ model: model.id, agent, effort })
}

/** What the engine is told. A file of the project's is named in the text, and the engine reads it under its own rules. */
export function promptOf(engine: Engine, parts: ReadonlyArray<UserPart>): Effect.Effect<Prompt, RequestError> {
  const files = parts.flatMap((part) => (part.type === "file" ? [part] : []))
  const attachments = files.flatMap(({ mime, url }) =>
    url.startsWith("data:") ? [{ mime, data: url.slice(url.indexOf(",") + 1) }] : [],
  )
  const unfit = attachments.find(
    ({ mime }) => !engine.takesAttachments || !/^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(mime),
  )
  if (unfit !== undefined) return refuse(`${engine.name} cannot take an attachment of type ${unfit.mime}.`)
  const typed = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
  const unnamed = files.filter(
    ({ url, filename }) => url.startsWith("file:") && !(filename && typed.includes(`@${filename}`)),
  )
  const whole = [typed, ...unnamed.map(({ url }) => `Attached: ${url}`)].join("\n")
  return whole.trim() === "" ? refuse("The prompt has no text.") : Effect.succeed({ text: whole, attachments })
}
