import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { text } from "node:stream/consumers"

// It adds about 28 ms to every start of Node, which would flatter each ratio to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS

/** A folder for this benchmark, removed when it ends. Drive's home is in it. */
export const scratch: string = realpathSync(mkdtempSync(join(tmpdir(), "drive-bench-")))
process.env.OPENCODE_DRIVE_HOME = join(scratch, "home")
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))

/** The built command. */
export const driveBin: string = resolve(import.meta.dirname, "../dist/bin.cjs")

export const median = (values: ReadonlyArray<number>): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

/** How many milliseconds some work takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** Runs Node with some arguments, and gives what it printed. Any exit but 0 throws. */
export async function node(args: ReadonlyArray<string>, env: NodeJS.ProcessEnv = process.env): Promise<string> {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "pipe"] })
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit") as Promise<[number]>,
  ])
  if (code !== 0) throw new Error(`node ${args.join(" ")} exited with ${code}:\n${stderr}`)
  return stdout
}

/** Runs `opencode-drive`. */
export const drive = (...args: ReadonlyArray<string>): Promise<string> => node([driveBin, ...args])

/**
 * Takes each measurement in turn, `rounds` times after one round that does not count, and gives the medians. Taking
 * turns lets a change in the machine's load touch all of them alike.
 */
export async function sideBySide<Name extends string>(
  rounds: number,
  measurements: Readonly<Record<Name, () => Promise<number>>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(measurements) as Array<Name>
  const samples = new Map(names.map((name) => [name, [] as Array<number>]))
  for (let round = 0; round <= rounds; round++)
    for (const name of names) samples.get(name)?.push(await measurements[name]())
  return Object.fromEntries(names.map((name) => [name, median(samples.get(name)?.slice(1) ?? [])])) as Record<
    Name,
    number
  >
}

/** A target for a figure or a ratio. */
export type Target = { readonly atMost: number } | { readonly atLeast: number }

const figure = (value: number): string => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)

function verdict(value: number, unit: string, target?: Target): string {
  if (target === undefined) return ""
  const [words, bound, met] =
    "atMost" in target
      ? ["at most", target.atMost, value <= target.atMost]
      : ["at least", target.atLeast, value >= target.atLeast]
  return `  (${words} ${bound}${unit}: ${met ? "met" : "MISSED"})`
}

/** Prints a figure. */
export function show(label: string, value: number, unit = "ms", target?: Target): void {
  console.log(`  ${label.padEnd(62)}${figure(value).padStart(8)} ${unit}${verdict(value, ` ${unit}`, target)}`)
}

/** Prints a ratio. */
export function showRatio(label: string, ratio: number, target?: Target): void {
  console.log(`    ${label.padEnd(60)}${figure(ratio).padStart(8)} x${verdict(ratio, "x", target)}`)
}
