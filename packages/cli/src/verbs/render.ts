import { resolve } from "node:path"
import { InvalidArgumentError } from "@commander-js/extra-typings"
import { type Annotation, type Clip, renderFile } from "@drive/render"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { progressBar } from "../progress-bar.ts"
import { runMain } from "../run-main.ts"
import { terminalColors } from "./terminal-colors.ts"
import { examples, numberArgument, type Verbs } from "./verb.ts"

/** A moment is milliseconds if it is a number, and else the label of a mark. */
const momentOf = (text = ""): { readonly ms?: number; readonly mark?: string } =>
  text === "" ? {} : /^\d+(\.\d+)?$/.test(text) ? { ms: Number(text) } : { mark: text }

function clipArgument(text: string): Clip {
  // A label may end in dots of its own.
  const ends = /^(.*?)\.\.(?!\.)(.*)$/s.exec(text)
  if (ends === null) throw new InvalidArgumentError("Give FROM..TO, each a mark, milliseconds or nothing.")
  const [from, to] = [momentOf(ends[1]), momentOf(ends[2])]
  return { from: from.mark, fromMs: from.ms, to: to.mark, toMs: to.ms }
}

function captionArgument(text: string, earlier: ReadonlyArray<Annotation> = []): ReadonlyArray<Annotation> {
  const [, ms, label] = /^(\d+)=(.*)$/s.exec(text) ?? []
  if (label === undefined) throw new InvalidArgumentError("Give MS=TEXT.")
  return [...earlier, { atMs: Number(ms), label }]
}

/** An object that has any value, or else `otherwise`. */
const ifAny = <A extends object, B>(values: A, otherwise: B): A | B =>
  Object.values(values).some((value) => value !== undefined) ? values : otherwise

export const renderVerbs: Verbs = (program) => {
  const clips: Array<Clip> = []
  let forEveryClip: Clip = {}
  const edit = (change: Clip): void => {
    if (clips.length === 0) forEveryClip = { ...forEveryClip, ...change }
    else clips.push({ ...clips.pop(), ...change })
  }
  program
    .command("render")
    .description("turn a saved screen or a recording into a picture, text or video")
    .argument(
      "<input>",
      "a frame (.json), a test's snapshot (.screen.txt), a timeline (.jsonl) or an asciicast (.cast)",
    )
    .requiredOption("-o, --output <file>", ".png, .svg, .txt or .json; from a recording also .mp4, .gif or .cast")
    .option("--at <mark|ms>", "the moment of a recording that a still shows (default: its end)", (text) =>
      momentOf(text),
    )
    .option("--scale <factor>", "magnify by 1 to 4; use 2 for sharp displays", numberArgument)
    .option("--window", "draw a window around the screen")
    .option("--title <text>", "the window's title")
    .option("--padding <columns>", "the space between the screen and the window's edge (default: 2)", numberArgument)
    .option("--background <#rrggbb>", "the colour around the window")
    .addOption(terminalColors("the recording's"))
    .option("--clip <from..to>", "a part to show, between marks or milliseconds; repeatable", (text) =>
      clips.push(clipArgument(text)),
    )
    .option("--speed <factor>", "the speed of the --clip before it, or else of every clip", (text) =>
      edit({ speed: numberArgument(text) }),
    )
    .option("--hold <ms>", "hold the last screen of the --clip before it, or else of every clip", (text) =>
      edit({ holdMs: numberArgument(text) }),
    )
    .option("--label <text>", "the caption of the --clip before it, or else of every clip", (label) => edit({ label }))
    .option("--caption <ms=text>", "a caption from a moment on; repeatable", captionArgument)
    .option("--keys", "show the keys that were pressed")
    .option("--pointer", "show a pointer that travels to each click")
    .option("--max-idle <ms>", "the longest that an unchanged screen stays", numberArgument)
    .option("--fps <number>", "the most frames a second", numberArgument)
    .option("--brand <text>", "show a name in the bar under the screen")
    .option("--clock", "show the video's time in that bar")
    .option("--footer", "the same as --clock")
    .option("--no-footer", "leave that bar out, even with captions")
    .addHelpText(
      "after",
      examples(
        "opencode-drive render home.frame.json -o home.png --scale 2 --title OpenCode",
        "opencode-drive render main.jsonl -o demo.gif --window --keys --pointer --max-idle 1000",
        "opencode-drive render main.jsonl -o demo.mp4 --clip Ask..Answer --speed 2 --clip Answer.. --hold 1500",
        "opencode-drive render main.jsonl -o moment.svg --at 2500",
      ),
    )
    .action((input, { output, at, title, padding, background, brand, clock, footer, ...flags }) => {
      const options = {
        at: at?.mark,
        atMs: at?.ms,
        scale: flags.scale,
        window: ifAny({ title, padding, background }, flags.window),
        colors: flags.terminalColors,
        clips: (clips.length === 0 ? [{}] : clips).map((clip) => ({ ...forEveryClip, ...clip })),
        annotations: flags.caption,
        keys: flags.keys,
        pointer: flags.pointer,
        maxIdleMs: flags.maxIdle,
        fps: flags.fps,
        footer: footer !== false && ifAny({ brand, clock: clock ?? footer }, undefined),
      }
      const render = Effect.flatMap(progressBar(`Rendering ${output}`), (onProgress) =>
        renderFile(input, output, { ...options, onProgress }),
      )
      runMain(Effect.andThen(Effect.scoped(render), Console.log(resolve(output))))
    })
}
