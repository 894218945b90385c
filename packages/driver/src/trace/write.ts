import { authorization, username } from "@drive/opencode"
import { type FileSystemError, readTextIfPresent, tryFile, writeAtomic } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { openCodeLog } from "../home.ts"
import type { Instance } from "../instance.ts"
import type { InstanceOptions } from "../options.ts"

/** The trace of a run so far, as text and as a page. `error` says why the run failed. */
export const traceOf = Effect.fnUntraced(function* (
  { trace, program, model, layout, setup }: Instance,
  error?: string,
) {
  const report = yield* Effect.promise(() => import("./report.ts"))
  const { password } = setup
  const signIn = authorization({ url: "", username, password }).replace("Basic ", "")
  const data = report.assembleTrace(trace, {
    opencode: program.version,
    requests: yield* model.llm.requests(),
    log: (yield* readTextIfPresent(openCodeLog(layout.home))) ?? "",
    secrets: [password, signIn, model.apiKey],
    error,
  })
  return { text: report.traceText(data), html: () => report.traceHtml(data) }
})

/** The trace of a run so far, as short text. */
export const traceAsText = (instance: Instance): Effect.Effect<string, FileSystemError> =>
  Effect.map(traceOf(instance), ({ text }) => text)

/** Writes the trace of a run so far as a page, with its text beside it. `error` says why the run failed. */
export const writeTrace = Effect.fnUntraced(function* (
  instance: Instance,
  path: string,
  error?: string,
): Effect.fn.Return<void, FileSystemError> {
  const { text, html } = yield* traceOf(instance, error)
  yield* writeAtomic(path, yield* tryFile("write", path, html))
  yield* writeAtomic(path.replace(/html$/, "txt"), text)
})

/** Writes it among the run's media, never over an earlier one, and gives the page's path. */
export const saveTrace = (instance: Instance): Effect.Effect<string, FileSystemError> =>
  Effect.tap(instance.media.freePath("trace", ".html"), (path) => writeTrace(instance, path))

/** Saves the trace of a run that passed, if its options or `run --trace` ask for one, and says where. */
export const saveWantedTrace = (instance: Instance, options: Pick<InstanceOptions, "trace">): Effect.Effect<void> =>
  (options.trace ?? process.env.OPENCODE_DRIVE_TRACE === "1")
    ? Effect.matchEffect(saveTrace(instance), {
        onSuccess: (path) => Console.error(`Trace: ${path}`),
        onFailure: ({ message }) => Console.error(`The trace was not kept. ${message}`),
      })
    : Effect.void
