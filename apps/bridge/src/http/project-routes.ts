import { homedir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine.ts"
import { apiVersion, type Project } from "../project.ts"
import { stateFolder } from "../store.ts"
import { agentsOf, commandsOf, providerOf } from "./catalog.ts"
import { branchOf, findFiles } from "./files.ts"
import type { Routes } from "./router.ts"

/** What a TUI asks as it boots. None of it changes while the bridge runs. */
function fixedReplies(engine: Engine, { id, directory }: Project): Record<string, unknown> {
  const providers = [providerOf(engine)]
  const model = engine.models[0]?.id
  const project = { id, worktree: directory, time: { created: Date.now(), updated: Date.now() }, sandboxes: [] }
  const config = join(homedir(), ".config", "opencode")
  return {
    "/global/health": { healthy: true, version: apiVersion },
    "/config": { model: `${engine.id}/${model}`, share: "disabled", autoupdate: false },
    "/config/providers": { providers, default: { [engine.id]: model } },
    "/provider": { all: providers, default: { [engine.id]: model }, connected: [engine.id] },
    "/provider/auth": {},
    "/agent": agentsOf(engine),
    "/command": commandsOf(engine),
    "/path": { home: homedir(), state: stateFolder(), config, worktree: directory, directory },
    "/project": [project],
    "/project/current": project,
    "/project/*/directories": [{ directory }],
    "/lsp": [],
    "/mcp": {},
    "/formatter": [],
    "/skill": [],
    "/experimental/capabilities": { backgroundSubagents: false },
    "/experimental/console": { consoleManagedProviders: [], switchableOrgCount: 0 },
    "/experimental/resource": {},
    "/experimental/workspace": [],
    "/experimental/workspace/status": [],
  }
}

const filesListed = 20

/** The routes that describe the project and the engine. */
export function projectRoutes(engine: Engine, project: Project): Routes {
  const { id, directory } = project
  const location = { directory, project: { id, directory } }
  const find = (query: URLSearchParams): Effect.Effect<Array<string>, Error> =>
    findFiles(directory, query.get("query") ?? "", Number(query.get("limit")) || filesListed)
  const lists = ["agent", "integration", "model", "provider", "reference", "command", "skill"]
  const fixed = {
    ...fixedReplies(engine, project),
    "/api/location": location,
    ...Object.fromEntries(lists.map((name) => [`/api/${name}`, { location, data: [] }])),
  }
  return {
    ...Object.fromEntries(Object.entries(fixed).map(([path, reply]) => [`GET ${path}`, () => Effect.succeed(reply)])),
    "GET /vcs": () => Effect.map(branchOf(directory), (branch) => ({ branch })),
    "GET /find/file": ({ query }) => find(query),
    "GET /api/fs/find": ({ query }) =>
      Effect.map(find(query), (paths) => ({ location, data: paths.map((path) => ({ path, type: "file" })) })),
  }
}
