import type { Plugin } from "@opencode/plugin/tui"
import type { Renderer } from "./renderer.ts"
import { connectTui } from "./tui-half.ts"

export default {
  id: "opencode-drive",
  setup: (ctx) =>
    connectTui({
      renderer: ctx.renderer as Renderer,
      version: ctx.app.version,
      capabilities: ["ui.barrier", "ui.state", "ui.focus", "ui.insert", "ui.snapshot", "ui.theme"],
      theme: () => ctx.theme,
      hasModel: () => ctx.ui.model.current() !== undefined,
      isBusy: () => ctx.data.session.list().some(({ id }) => ctx.data.session.status(id) === "running"),
    }),
} satisfies Plugin.Definition
