import { basename, extname } from "node:path"
import { Errors } from "@drive/driver"
import type { Instance } from "@drive/driver/instance"
import type { Channel } from "@drive/driver/ui/channel"
import { tuiWork } from "@drive/driver/ui/settle"
import { withDeadline } from "@drive/driver/ui/wait"
import { parseConfig, stableJson } from "@drive/opencode"
import { type FileSystemError, readText } from "@drive/process"
import * as Effect from "effect/Effect"

/** A theme of OpenCode's, or one from a file. */
export interface Theme {
  readonly name: string
  /** The JSON of a theme from a file. */
  readonly content?: string
}

/** The theme of a capture that names none. */
export const defaultTheme: Theme = { name: "opencode" }

/** Reads the value of `--theme`: a name, or the path of a `.json` file, which gives the theme its name. */
export function readTheme(text: string): Effect.Effect<Theme, Errors.ConfigError | FileSystemError> {
  if (!/\.jsonc?$|\//i.test(text)) return Effect.succeed({ name: text })
  return readText(text).pipe(
    Effect.flatMap((content) => parseConfig(content, text)),
    Effect.map((json) => ({ name: basename(text, extname(text)), content: stableJson(json) })),
  )
}

/** The project files through which OpenCode finds themes. */
export const themeFiles = (themes: ReadonlyArray<Theme>): Record<string, string> =>
  Object.fromEntries(
    themes.flatMap(({ name, content }) => (content === undefined ? [] : [[`.opencode/themes/${name}.json`, content]])),
  )

/** Gives a still TUI another theme, and waits until all of the screen is drawn in it. */
export const switchTheme = (
  instance: Instance,
  channel: Channel,
  { name }: Theme,
  timeout: number,
): Effect.Effect<void, Errors.DriverError> =>
  Effect.gen(function* () {
    yield* channel.ask("ui.theme", "markTheme", null)
    yield* instance.capabilities.configureTui({ theme: name })
    yield* channel.ask("ui.theme", "themeChanged", null)
    // Code is highlighted again, in the background, once it has been drawn in the new theme.
    const drawn = Effect.andThen(channel.send([""]), tuiWork(channel))
    const done = Effect.andThen(Effect.repeat(drawn, { until: (work) => work === undefined }), channel.send([""]))
    yield* withDeadline(channel, done, () => `the theme "${name}" to be drawn`, timeout)
    const complaints = yield* channel.ask("ui.theme", "complaints", null)
    if (complaints.length > 0) yield* new Errors.ConfigError({ message: `The TUI says: ${complaints.join("; ")}` })
  })
