import { chooseArtifactRoot, driveHome } from "@drive/driver"
import { defaultViewport } from "@drive/frame"
import { findProgram, pinnedVersion, type Progress } from "@drive/opencode"
import { messageOf, output, summaryOf, which } from "@drive/process"
import * as Cause from "effect/Cause"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import manifest from "../../../../package.json" with { type: "json" }
import { commandError } from "../errors.ts"
import { esbuild, typescript } from "../programs/compilers.ts"
import { type Finding, ok, type Diagnosis, warning } from "./finding.ts"
import { examineInstances } from "./instances.ts"

interface Check {
  readonly check: string
  readonly probe: Effect.Effect<Diagnosis | ReadonlyArray<Diagnosis>, unknown>
  /** What it means when the probe fails. */
  readonly status: "warning" | "error"
  readonly fix: string
}

const install = (name: string): string => `${process.platform === "darwin" ? "brew" : "sudo apt"} install ${name}`
const reinstall = "Install opencode-drive again on this machine, with its optional dependencies."

const oldestNode = manifest.engines.node.replace(">=", "")

/** Whether a version that starts with a number is before another. */
const isBefore = (version: string, other: string): boolean =>
  /^\d+\.\d/.test(version) && version.localeCompare(other, "en", { numeric: true }) < 0

const node = Effect.suspend(() => {
  const found = `${process.version} on ${process.platform} ${process.arch}`
  return isBefore(process.versions.node, oldestNode) ? commandError(found) : Effect.succeed(ok(found))
})

/** Finds OpenCode as `start` would, but stops short of a download. */
const opencode = Effect.gen(function* () {
  const fetching = yield* Deferred.make<void>()
  const halt: Progress = () => Effect.andThen(Deferred.succeed(fetching, undefined), Effect.never)
  const program = yield* Effect.raceFirst(findProgram({}, halt), Effect.as(Deferred.await(fetching), undefined))
  if (program !== undefined) return ok(`${program.version} at ${program.command.join(" ")}`)
  const missing = `${process.env.OPENCODE_DRIVE_OPENCODE || pinnedVersion} is not here yet`
  return which("npm") === undefined
    ? yield* commandError(`${missing}, and there is no npm on PATH to fetch it with.`)
    : ok(`${missing}. The first start will fetch it through npm.`)
})

/** The screen of a program that is run in a pseudo-terminal. Native modules load only here, since they may be broken. */
const screen = Effect.gen(function* () {
  const { openTerminal } = yield* Effect.promise(() => import("@drive/terminal"))
  const terminal = yield* openTerminal(["/bin/sh", "-c", "echo well"], { cwd: "/", env: {}, viewport: defaultViewport })
  yield* terminal.until(() => terminal.screen.text().includes("well") || undefined)
  return terminal.screen.frame()
}).pipe(Effect.scoped)

const render = Effect.promise(() => import("@drive/render"))

const pictures = Effect.flatMap(render, ({ renderPng }) => {
  const span = { text: "A", width: 1, attributes: 0, fg: [255, 255, 255, 255], bg: [0, 0, 0, 255] } as const
  return renderPng({ cols: 1, rows: 1, cursor: [0, 0], lines: [{ spans: [span] }] })
})

const onDemand = Effect.map(render, ({ canvasPackage }) => [typescript, esbuild, canvasPackage])

const packages = Effect.gen(function* () {
  const missing = (yield* onDemand).filter((each) => each.find() === undefined).map(({ label }) => label)
  if (missing.length === 0) return ok("All that Drive fetches on first need is here.")
  const found = `Not here yet: ${missing.join(", ")}.`
  return which("npm") === undefined
    ? yield* commandError(`${found} There is no npm on PATH to fetch with.`)
    : ok(`${found} Each is fetched through npm on first need, or now by: opencode-drive doctor --fetch`)
})

/** Fetches OpenCode, unless the machine has it, and every package that Drive would fetch on first need. */
export const fetchAll: Effect.Effect<void, Error> = Effect.gen(function* () {
  yield* findProgram({})
  for (const { fetch } of yield* onDemand) yield* fetch
})

const ffmpeg = Effect.gen(function* () {
  const path = yield* Effect.mapError((yield* render).requireFfmpeg, summaryOf)
  const version = /version n?(\S+)/.exec(yield* output([path, "-version"]))?.[1] ?? "of an unknown version"
  const found = `${version} at ${path}`
  if (isBefore(version, "5.1")) return warning(`${found} is too old for video.`, "Install ffmpeg 5.1 or later.")
  return (yield* output([path, "-hide_banner", "-encoders"])).includes("libx264")
    ? ok(found)
    : yield* commandError(`${found} has no libx264, which MP4 needs.`)
})

const git = Effect.mapBoth(output(["git", "--version"]), {
  onSuccess: (printed) => ok(printed.replace("git version ", "").trim()),
  onFailure: ({ message }) => `project.git and the catalog need git. ${message}`,
})

const checks: ReadonlyArray<Check> = [
  { check: "node", probe: node, status: "error", fix: `Install Node ${oldestNode} or later.` },
  {
    check: "opencode",
    probe: opencode,
    status: "error",
    fix: `Set OPENCODE_DRIVE_OPENCODE to the path of an OpenCode program or, with npm on PATH, to ${pinnedVersion}.`,
  },
  { check: "terminal", probe: Effect.as(screen, ok("A pseudo-terminal opens.")), status: "error", fix: reinstall },
  { check: "pictures", probe: Effect.as(pictures, ok("A PNG renders.")), status: "warning", fix: reinstall },
  { check: "packages", probe: packages, status: "warning", fix: install("npm") },
  { check: "ffmpeg", probe: ffmpeg, status: "warning", fix: `${install("ffmpeg")}, or set OPENCODE_DRIVE_FFMPEG.` },
  { check: "git", probe: git, status: "warning", fix: install("git") },
  {
    check: "home",
    probe: Effect.map(chooseArtifactRoot, (root) => ok(`${driveHome()}, with artifacts in ${root}`)),
    status: "error",
    fix: "Set OPENCODE_DRIVE_HOME to a folder that you can write to.",
  },
  { check: "instances", probe: examineInstances, status: "warning", fix: "Repair or delete the file that is named." },
]

const findingsOf = ({ check, probe, status, fix }: Check): Effect.Effect<ReadonlyArray<Finding>> =>
  Effect.matchCause(probe, {
    onSuccess: (verdicts) => [verdicts].flat().map((verdict) => ({ check, ...verdict })),
    onFailure: (cause) => [{ check, status, found: messageOf(Cause.squash(cause)), fix }],
  })

/** Runs every check. */
export const examine: Effect.Effect<ReadonlyArray<Finding>> = Effect.map(
  Effect.forEach(checks, findingsOf, { concurrency: "unbounded" }),
  (findings) => findings.flat(),
)
