// `npm run catalog` and `npm run catalog:build`.
import { resolve } from "node:path"
import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings"
import { readSets } from "@drive/capture/sets"
import { runMain } from "@drive/cli/run-main"
import { spawnOwned } from "@drive/process"
import * as Effect from "effect/Effect"
import { appPath, enterUserFolder } from "./places.mjs"
import { buildSite, SiteError } from "./site-build.ts"
import { serveSite } from "./site-server.ts"

function portArgument(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65536) return Number(text)
  throw new InvalidArgumentError("Give a number up to 65535, or 0 for any free port.")
}

/** Captures the pinned release if there is no set. A flow that fails is no reason to stop: the site shows it. */
const ensureSet = Effect.fnUntraced(function* (out: string) {
  if ((yield* readSets(out)).length > 0) return
  console.error("There is no set yet, so the pinned release is captured first.")
  const command = [process.execPath, appPath("scripts/run.mjs"), "capture", "--out", out] as const
  yield* (yield* spawnOwned(command, { stdio: ["ignore", "inherit", "inherit"] })).exit
  if ((yield* readSets(out)).length === 0)
    return yield* new SiteError({ message: "The capture left no set. Mend what it says above, and try again." })
}, Effect.scoped)

const folder = (path: string): string => resolve(path)
const out = new Option("--out <dir>", "the folder of sets").argParser(folder).default(appPath("captures"))
const dist = new Option("--dist <dir>", "where to write the site").argParser(folder).default(appPath("dist"))
const program = new Command("catalog")

program
  .command("build")
  .description("write the catalog as a static site")
  .addOption(out)
  .addOption(dist)
  .action((flags) =>
    runMain(
      Effect.map(buildSite(flags), (count) =>
        console.log(`Built ${flags.dist} from ${count} set${count === 1 ? "" : "s"} in ${flags.out}.`),
      ),
    ),
  )

program
  .command("serve")
  .description("serve the catalog on loopback, first capturing the pinned release if there is no set")
  .addOption(out)
  .addOption(dist)
  .option("--port <number>", "(default: 4321, or any free one if that is taken)", portArgument)
  .action((flags) =>
    runMain(
      ensureSet(flags.out).pipe(
        Effect.andThen(serveSite(flags)),
        Effect.map((url) => console.log(`The catalog is at ${url}`)),
        Effect.andThen(Effect.never),
        Effect.scoped,
      ),
    ),
  )

enterUserFolder()
program.parse()
