import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  type FileSystemError,
  listFolder,
  makePrivateFolder,
  readText,
  removeInside,
  writeAtomic,
} from "@drive/process"
import * as Effect from "effect/Effect"
import * as z from "zod"
import { projectFolder } from "../folders.ts"
import type { Tool } from "../types.ts"
import { effectTool, refuse } from "../tool-effects.ts"

const indexName = "MEMORY.md"
const folderOf = (cwd: string): string => join(projectFolder(cwd), "memory")

/** A line for each of a project's memories. It is made from their files, so that edits by hand count. */
export const listMemories = Effect.fnUntraced(function* (cwd: string): Effect.fn.Return<string, FileSystemError> {
  const files = (yield* listFolder(folderOf(cwd))).filter((file) => file.endsWith(".md") && file !== indexName)
  const lines = yield* Effect.forEach(files, (file) =>
    Effect.map(readText(join(folderOf(cwd), file)), (text) => {
      const field = (name: string): string => new RegExp(`^${name}:(.*)$`, "m").exec(text)?.[1]?.trim() ?? ""
      return `- [${file.slice(0, -3)}](${file}) (${field("type")}): ${field("description")}`
    }),
  )
  return lines.join("\n")
})

const memoryInput = z.object({
  action: z.enum(["save", "list", "read", "delete"]),
  name: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    // Some file systems would take "memory.md" for the index.
    .refine((name) => name.toLowerCase() !== "memory", "That name is taken by the index")
    .optional(),
  type: z
    .enum(["user", "feedback", "project", "reference"])
    .default("project")
    .describe("Who the user is, how they want you to work, a fact of the project, or where to find something"),
  description: z.string().max(200).optional().describe("One line for the index"),
  content: z.string().max(20_000).optional(),
})

/** Keeps notes from one conversation to the next. */
export const memory: Tool<z.infer<typeof memoryInput>> = effectTool(
  {
    name: "Memory",
    description:
      "Keeps notes on this project for later conversations, which see their index. Save what the code cannot tell you. " +
      "Saving under a name that exists replaces that note.",
    inputSchema: memoryInput,
    concern: ({ action }) =>
      action === "save" || action === "delete" ? { reason: "it changes the saved memories" } : undefined,
  },
  Effect.fnUntraced(function* ({ action, name, type, description, content }, { cwd }) {
    if (action === "list") return { output: (yield* listMemories(cwd)) || "There are no memories." }
    if (name === undefined) return yield* refuse(`To ${action} a memory, give its name.`)
    const folder = folderOf(cwd)
    const path = join(folder, `${name}.md`)
    if (action !== "save" && !existsSync(path)) return yield* refuse(`There is no memory named ${name}.`)
    if (action === "read") return { output: yield* readText(path) }
    if (action === "delete") yield* removeInside(folder, path)
    else if (content) {
      const summary = (description ?? content).replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed()
      yield* makePrivateFolder(folder)
      yield* writeAtomic(
        path,
        `---\nformat: occ-memory-v1\ntype: ${type}\ndescription: ${summary}\n---\n\n${content}\n`,
        0o600,
      )
    } else return yield* refuse("To save a memory, give its content.")
    yield* writeAtomic(join(folder, indexName), `${yield* listMemories(cwd)}\n`, 0o600)
    return { output: `${action === "save" ? "Saved" : "Deleted"} ${name}.` }
  }),
)
