import type { Plugin } from "@opencode/plugin/tui"
import type { UiCommand } from "../widgets.ts"
import type { Renderer } from "./renderer.ts"
import { connectTui } from "./tui-half.ts"
import { watchPlugins } from "./v2-plugin-host.ts"

/** A session is busy while it runs, and from a prompt's sending until then, unless a run has ended and left it queued. */
function watchSessions({ data }: Plugin.Context): () => boolean {
  const passedOver = new Set<string>()
  for (const end of ["session.execution.interrupted", "session.execution.failed"] as const) {
    data.on(end, (event) => data.session.pending.list(event.data.sessionID).forEach(({ id }) => passedOver.add(id)))
  }
  const hasPrompt = (session: string): boolean =>
    data.session.pending.list(session).some(({ id, type }) => type === "user" && !passedOver.has(id))
  return () => data.session.list().some(({ id }) => data.session.status(id) === "running" || hasPrompt(id))
}

const commandsOf = ({ keymap }: Plugin.Context): ReadonlyArray<UiCommand> =>
  keymap.commands().flatMap(({ id, title, group, slash, palette = false }) =>
    id === undefined
      ? []
      : [
          {
            id,
            title,
            category: group,
            key: keymap.shortcuts(id)[0],
            slash: slash?.name,
            takesInput: slash?.arguments === true,
            palette,
          },
        ],
  )

export default {
  id: "opencode-drive",
  setup: async (ctx) =>
    connectTui({
      renderer: ctx.renderer as Renderer,
      version: ctx.app.version,
      capabilities: ["ui.barrier", "ui.state", "ui.focus", "ui.insert", "ui.snapshot", "ui.commands"],
      hasModel: () => ctx.ui.model.current() !== undefined && Boolean(ctx.data.location.agent.list()?.length),
      session: () => {
        const route = ctx.ui.router.current()
        return route.type === "session" ? route.sessionID : undefined
      },
      openSession: async (sessionID) => {
        await Promise.allSettled([ctx.data.session.sync(sessionID), ctx.data.session.message.sync(sessionID)])
        ctx.ui.router.navigate({ type: "session", sessionID })
      },
      boundKeys: () => ctx.keymap.active().flatMap(({ key, continues }) => (continues ? [] : [key])),
      commands: () => commandsOf(ctx),
      dispatch: (id, input) => ctx.keymap.dispatch(id, input),
      isBusy: watchSessions(ctx),
      loadPlugins: await watchPlugins(ctx),
    }),
} satisfies Plugin.Definition
