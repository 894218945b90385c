import { InvalidArgumentError, Option } from "@commander-js/extra-typings"
import * as Effect from "effect/Effect"
import { runMain } from "../run-main.ts"
import { examples, type Verbs } from "./verb.ts"

function portArgument(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65536) return Number(text)
  throw new InvalidArgumentError("Give a number up to 65535, or 0 for any free port.")
}

const site = Effect.promise(() => import("../site/command.ts"))

export const siteVerbs: Verbs = (program) => {
  program
    .command("site")
    .description("browse, compare and review captured sets in a browser")
    .option("--out <dir>", "the folder of sets", "captures")
    .option("--port <number>", "the port on 127.0.0.1 (default: 4321, or any free one if that is taken)", portArgument)
    .option("--open", "open it in your browser")
    .option("--capture", "first capture the pinned release, if there is no set")
    .addOption(new Option("--build <dir>", "write it as a static site, and exit").conflicts(["port", "open"]))
    // The `catalog` scripts take this. It overrides the folder that `catalog:build` gives to --build.
    .addOption(new Option("--dist <dir>").hideHelp())
    .addHelpText("after", examples("opencode-drive site --open", "opencode-drive site --out captures --build public"))
    .action((flags) => runMain(Effect.flatMap(site, ({ siteCommand }) => siteCommand(flags))))
}
