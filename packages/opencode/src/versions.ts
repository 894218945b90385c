import { username } from "./api.ts"

/** A major version of OpenCode. */
export type GenerationNumber = 1 | 2

/** What is known of a generation before any of it runs. `Generation` has the rest. */
interface GenerationFacts {
  /** The release that Drive is tested on, and fetches where it finds no other. */
  readonly pinnedVersion: string
  /** The start of the names of the npm packages that hold its program. */
  readonly npmName: string
  /** What its `--help` has, and that of no other generation. */
  readonly helpShows: RegExp
  /** The workspace of a checkout that has its entry. */
  readonly entryWorkspace: string
  /** The arguments that start its server on a free loopback port. */
  readonly serverArgs: ReadonlyArray<string>
  /** Where its server streams every event. */
  readonly eventsPath: string
  /** The variables that give its server, or a client of that, the password. */
  readonly signIn: (password: string) => Record<string, string>
}

export const generationFacts: Readonly<Record<GenerationNumber, GenerationFacts>> = {
  1: {
    pinnedVersion: "1.19.5",
    npmName: "opencode",
    helpShows: /\battach <url>/,
    entryWorkspace: "packages/opencode",
    serverArgs: ["serve", "--hostname", "127.0.0.1", "--port", "0"],
    eventsPath: "/global/event",
    signIn: (password) => ({ OPENCODE_SERVER_USERNAME: username, OPENCODE_SERVER_PASSWORD: password }),
  },
  2: {
    pinnedVersion: "2.2.5",
    npmName: "@opencode/cli",
    helpShows: /^\s*--server\b/m,
    entryWorkspace: "packages/cli",
    // With `--stdio` the server ends when its input closes, and keeps its password from shell commands.
    serverArgs: ["serve", "--stdio", "--hostname", "127.0.0.1", "--port", "0"],
    eventsPath: "/api/event",
    signIn: (password) => ({ OPENCODE_PASSWORD: password }),
  },
}

/** The generation that runs when none is asked for, and that a later major version is taken for. */
export const newestGeneration = 2

/** Every generation, the newest first. */
export const generationNumbers = Object.keys(generationFacts).map(Number).toReversed() as Array<GenerationNumber>

export const pinnedVersion = generationFacts[newestGeneration].pinnedVersion
export const pinnedV1Version = generationFacts[1].pinnedVersion

/** Whether text names a release, such as `2.1.2`. */
export const isVersion = (text: string): boolean => /^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(text)

/** The generation of a version, unless it does not say, as `local` and `0.0.0-dev-1` do not. */
export function generationOfVersion(version: string): GenerationNumber | undefined {
  const major = Number.parseInt(version)
  return major > 0 ? (Math.min(major, newestGeneration) as GenerationNumber) : undefined
}

/** Whether Drive's lists of settings, key bindings and themes have all of a release's. A later one may have more. */
export function isKnownRelease(version: string): boolean {
  const generation = /^\d+\.\d+\.\d+$/.test(version) ? generationOfVersion(version) : undefined
  if (generation === undefined) return false
  return version.localeCompare(generationFacts[generation].pinnedVersion, "en", { numeric: true }) <= 0
}
