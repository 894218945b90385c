// The shell interface: start, send and stop, beside what Node and OpenCode cost on their own.
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { pinnedVersion } from "@drive/opencode"
import { drive, node, scratch, show, showRatio, sideBySide, timed } from "./harness.ts"
import { bare } from "./support/bare.ts"
import { releases } from "./support/generations.ts"
import { startTuistory } from "./support/tuistory.ts"

const name = ["--name", "bench"]
const send = (...args: Array<string>): Promise<number> => timed(() => drive("send", ...name, ...args))

async function startAndStop(version: string): Promise<void> {
  const { boot, start, stop } = await sideBySide(11, {
    boot: async () => (await bare(version)).boot,
    start: () => timed(() => drive("start", ...name, "--opencode", version)),
    stop: () => timed(() => drive("stop", ...name)),
  })
  show(`bare boot of ${version}`, boot)
  show("start", start)
  showRatio("of bare boot", start / boot, { atMost: 1.15 })
  show("stop", stop)
  showRatio("of bare boot", stop / boot, { atMost: 0.25 })
}

async function sends(withPeer: boolean): Promise<void> {
  const tuistory = withPeer ? await startTuistory("bench") : undefined
  try {
    const times = await sideBySide(31, {
      empty: () => timed(() => node(["-e", "0"])),
      "ui.text": () => send("--command.ui.text"),
      "ui.matches": () => send("--command.ui.matches", '{"text":"simulated"}'),
      "ui.capture": () => send("--command.ui.capture"),
      "ui.screenshot": () => send("--command.ui.screenshot"),
      snapshot: () => timed(async () => tuistory?.run("snapshot", "--immediate")),
      screenshot: () => timed(async () => tuistory?.run("screenshot", "--immediate", "-o", join(scratch, "peer.png"))),
    })
    show("node -e 0", times.empty)
    for (const command of ["ui.text", "ui.matches", "ui.capture", "ui.screenshot"] as const) {
      const peer = command === "ui.screenshot" ? "screenshot" : "snapshot"
      show(`send ${command}`, times[command])
      showRatio("of node -e 0", times[command] / times.empty, { atMost: peer === "screenshot" ? 1.35 : 1.2 })
      if (withPeer)
        showRatio(`faster than tuistory ${peer} (${times[peer].toFixed(0)} ms)`, times[peer] / times[command], {
          atLeast: 5,
        })
    }
  } finally {
    await tuistory?.stop()
  }
}

async function supervisor(): Promise<void> {
  const [{ pid }] = JSON.parse(await drive("list", "--json")) as [{ pid: number }]
  const resident = (): number =>
    Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024
  show("supervisor, resident after all of the above", resident(), "MB", { atMost: 120 })
  await send("--command.ui.type", '{"text":"日本語 中文 한국어 Привет 😀🚀"}', "--command.ui.screenshot")
  show("the same after a screenshot with CJK and emoji", resident(), "MB", { atMost: 120 })
  if (process.platform !== "linux") return
  const cpuMs = (): number => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6
  // Time for the garbage collector to finish with the work before.
  await setTimeout(15_000)
  const before = cpuMs()
  await setTimeout(5000)
  show("supervisor, CPU in 5 idle seconds", cpuMs() - before)
}

for (const version of releases) {
  await startAndStop(version)
  await drive("start", ...name, "--opencode", version)
  try {
    await send("--command.ui.submit", '{"text":"Hello"}', "--command.ui.settle")
    await sends(version === pinnedVersion)
    if (version === pinnedVersion) await supervisor()
  } finally {
    await drive("stop", ...name)
  }
}
