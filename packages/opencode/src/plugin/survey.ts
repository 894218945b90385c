import type { ClickSpot, Survey } from "../widgets.ts"
import { boxOf, isClickable, type Renderer, shownWidgets, type Widget } from "./renderer.ts"

const textsIn = (widgets: ReadonlyArray<Widget>): Array<string> =>
  widgets.flatMap(({ plainText = "" }) => (plainText.trim() === "" ? [] : [plainText]))

function labelOf(widget: Widget): string {
  const words = textsIn(shownWidgets(widget)).find((text) => /[\p{L}\p{N}]/u.test(text)) ?? ""
  return words.trim().split("\n")[0]?.slice(0, 40) ?? ""
}

/** A dialog lies on a backdrop as large as the terminal, above all else. */
const isBackdrop = ({ terminalWidth, terminalHeight }: Renderer, { zIndex, width, height }: Widget): boolean =>
  zIndex > 1000 && width >= terminalWidth && height >= terminalHeight

function spotOf(widget: Widget): ClickSpot {
  const { x, y, width, height } = boxOf(widget)
  return { label: labelOf(widget), x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) }
}

/** What a user could do next, and what is written in the widgets. */
export function surveyWidgets(renderer: Renderer): Pick<Survey, "dialog" | "editor" | "spots" | "texts"> {
  const widgets = shownWidgets(renderer.root)
  const backdrop = widgets.findLast((widget) => isBackdrop(renderer, widget))
  const focused = renderer.currentFocusedEditor
  const { role, status, capture = [] } = focused?.traits ?? {}
  const promptMode = status === "SHELL" ? "shell" : capture.includes("escape") ? "completion" : "prompt"
  return {
    dialog: backdrop === undefined ? null : labelOf(backdrop),
    editor: focused && { text: focused.plainText ?? "", kind: role === "prompt" ? promptMode : "other" },
    spots: widgets.filter((widget) => isClickable(renderer, widget)).map(spotOf),
    texts: textsIn(widgets.filter((widget) => widget !== focused)),
  }
}

/** Counts the frames that the TUI asks for, and asks for ones of its own. */
export class FrameRequests {
  requests = 0
  private readonly request: () => void

  constructor(private readonly renderer: Renderer) {
    this.request = renderer.requestRender.bind(renderer)
    renderer.requestRender = () => {
      this.requests++
      this.request()
    }
  }

  /** Has the next frame write every cell, where the renderer otherwise writes only those that it thinks have changed. */
  repaint(): void {
    this.renderer.forceFullRepaintRequested = true
    this.request()
  }

  stop(): void {
    this.renderer.requestRender = this.request
  }
}
