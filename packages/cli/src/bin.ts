import { join } from "node:path"
import { isName } from "@drive/driver"
import { send, stop } from "./direct.ts"

// `send --name NAME ...` is what agents run hundreds of times, so it loads nothing more than this file. Nor does `stop`.
const [verb, flag, name = "", ...rest] = process.argv.slice(2)
const isNamed = flag === "--name" && isName(name)
const wantsHelp = rest.includes("--help") || rest.includes("-h")
// Programs stay on a Bun that has pseudo-terminals, which came with 1.3.5. `run` runs its program in this process.
const bun = "Terminal" in Object(Reflect.get(globalThis, "Bun")) ? process.execPath : undefined
if (process.versions.bun !== undefined && !(bun && verb === "run"))
  void import("./hand-over.ts").then((node) => node.handOverToNode({ OPENCODE_DRIVE_BUN: bun }))
else if (verb === "send" && isNamed && !wantsHelp) void send(name, rest)
else if (verb === "stop" && isNamed && rest.length === 0) void stop(name).then(main)
else void main()

async function main(): Promise<void> {
  const plainStart = verb === "start" && !process.argv.some((arg) => /^(--script|--help|-h)\b/.test(arg))
  const fork = plainStart ? await import("./supervisor/fork.ts") : undefined
  const takeForked = fork?.forkAhead(join(__dirname, "cli/supervisor.js"))
  await (await import("./main.ts")).main(takeForked)
}
