import { diffFrames } from "@drive/frame"
import { builtInThemes, didYouMean } from "@drive/opencode"
import { messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import { CaptureError } from "./errors.ts"
import { defineFlow } from "./flow.ts"
import { playFlow } from "./play.ts"
import { slug, type Source } from "./source.ts"
import { defaultTheme, type Theme } from "./theme.ts"

const boot = defineFlow({
  id: "boot",
  title: "Boot",
  generations: [1, 2],
  states: { home: { title: "Home", shows: /\S/ } },
  run: ({ checkpoint }) => checkpoint("home"),
})

const tryTheme = Effect.fnUntraced(function* (
  { program, label }: Source,
  theme: Theme,
): Effect.fn.Return<void, CaptureError> {
  // On a slow boot, the toast about a broken file can be gone before Drive looks. After a switch it is held.
  const bySwitch = theme.content !== undefined && program.generation === 2 && theme.name !== defaultTheme.name
  const [own, plain] = yield* Effect.forEach(
    theme.content === undefined ? [theme, defaultTheme] : [theme],
    (each) => playFlow(boot, { program, themes: bySwitch ? [defaultTheme, each] : [each] }),
    { concurrency: 2 },
  )
  const cause = own?.failure?.error
  if (cause !== undefined)
    return yield* new CaptureError({
      message: `${label} does not start in the theme "${theme.name}". ${messageOf(cause).split("\nThe end of its log")[0]}`,
      cause,
    })
  // In place of a theme that it does not know, OpenCode shows its default.
  const [a, b] = [own?.shots[0], plain?.shots[0]]
  if (a && b && diffFrames(a.frame, b.frame).kinds.length === 0)
    yield* new CaptureError({
      message: `${label} has no theme "${theme.name}". ${didYouMean(theme.name, builtInThemes)}`,
    })
})

/** The distinct themes, once each OpenCode is known to take them. A bad one would fail every flow, in every set. */
export const checkThemes = Effect.fnUntraced(function* (
  sources: ReadonlyArray<Source>,
  given: ReadonlyArray<Theme>,
): Effect.fn.Return<ReadonlyArray<Theme>, CaptureError> {
  const themes = [...new Map(given.map((theme) => [slug(theme.name), theme])).values()]
  const twin = given.find(
    ({ name, content }) => !themes.some((theme) => theme.name === name && theme.content === content),
  )
  if (twin !== undefined)
    return yield* new CaptureError({ message: `Two themes are called "${twin.name}". Rename a file.` })
  for (const theme of themes.filter(({ name, content }) => content !== undefined || !builtInThemes.includes(name)))
    for (const source of sources) yield* tryTheme(source, theme)
  return themes.length > 0 ? themes : [defaultTheme]
})
