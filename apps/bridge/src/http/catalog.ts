import type { Agent, Command, Model, Provider } from "@opencode-ai/sdk/v2/types"
import type { AgentName, Engine, EngineModel } from "../engine.ts"
import { ownCommands } from "../session/views.ts"

const descriptions: Readonly<Record<AgentName, string>> = {
  build: "Asks before it changes anything",
  plan: "Explores and plans, and changes nothing",
  auto: "A classifier answers permission prompts, and passes the doubtful ones to you",
}

function modelOf(engine: Engine, { id, name, context, efforts }: EngineModel): Model {
  const attachment = engine.takesAttachments
  const text = { text: true, audio: false, image: false, video: false, pdf: false }
  const input = { ...text, image: attachment, pdf: attachment }
  return {
    id,
    name,
    providerID: engine.id,
    api: { id, url: "", npm: "" },
    capabilities: {
      temperature: false,
      reasoning: true,
      toolcall: true,
      interleaved: false,
      attachment,
      input,
      output: text,
    },
    // The engine reports what each turn cost.
    cost: { input: 0, output: 0, cache: { read: 0, write: 0 } },
    limit: { context, output: 0 },
    status: "active",
    options: {},
    headers: {},
    release_date: "",
    variants: Object.fromEntries(efforts.map((effort) => [effort, { effort }])),
  }
}

/** An engine as OpenCode's one provider. */
export const providerOf = (engine: Engine): Provider => ({
  id: engine.id,
  name: engine.name,
  source: "custom",
  env: [],
  options: {},
  models: Object.fromEntries(engine.models.map((model) => [model.id, modelOf(engine, model)])),
})

/** An engine's permission modes as OpenCode's agents. */
export const agentsOf = ({ agents }: Engine): Array<Agent> =>
  agents.map((name) => ({
    name,
    description: descriptions[name],
    mode: "primary",
    native: true,
    permission: [],
    options: {},
  }))

/** The bridge's slash commands, and the engine's others. */
export const commandsOf = ({ commands }: Engine): Array<Command> =>
  [...ownCommands, ...commands.filter(({ name }) => !ownCommands.some((own) => own.name === name))].map(
    ({ name, description }) => ({ name, description, source: "command", template: `/${name} $ARGUMENTS`, hints: [] }),
  )
