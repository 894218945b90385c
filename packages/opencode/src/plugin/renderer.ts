import type { EventEmitter } from "node:events"
import type { UiBox, UiElement, UiNode, UiSnapshot, UiState } from "../widgets.ts"

const semantics: unique symbol = Symbol.for("opencode.simulation.semantics")

/** The part of an OpenTUI text node that Drive uses. Each expression in OpenCode's JSX is a string of its own here. */
export interface TextNode {
  readonly children: ReadonlyArray<string | TextNode>
  replace(text: string, index: number): unknown
}

/** The part of an OpenTUI renderable that Drive reads. */
export interface Widget {
  readonly id: string
  readonly num: number
  readonly screenX: number
  readonly screenY: number
  readonly width: number
  readonly height: number
  readonly zIndex: number
  readonly visible: boolean
  readonly isDestroyed: boolean
  readonly focusable: boolean
  readonly focused: boolean
  readonly plainText?: string
  /** What an editor says of itself. */
  readonly traits?: { readonly role?: string; readonly status?: string; readonly capture?: ReadonlyArray<string> }
  readonly textNode?: TextNode
  readonly isHighlighting?: boolean
  readonly _mouseListener?: unknown
  readonly _mouseListeners?: object
  readonly [semantics]?: () => Omit<UiNode, "id" | "element" | "parent"> | undefined
  getChildren(): ReadonlyArray<Widget | object>
  focus(): void
}

/** The part of OpenTUI's renderer that Drive uses. */
export interface Renderer extends EventEmitter {
  readonly root: Widget
  readonly terminalWidth: number
  readonly terminalHeight: number
  readonly currentFocusedRenderable: Widget | null
  readonly currentFocusedEditor: (Widget & { insertText(text: string): void }) | null
  readonly keyInput: EventEmitter
  readonly nativeSession?: { idle(): Promise<void> }
  forceFullRepaintRequested: boolean
  requestRender(): void
  idle(): Promise<void>
  hitTest(x: number, y: number): number
  prependInputHandler(handler: (sequence: string) => boolean): void
  removeInputHandler(handler: (sequence: string) => boolean): void
  setFrameCallback(callback: () => Promise<void>): void
  removeFrameCallback(callback: () => Promise<void>): void
}

const isShown = (widget: Widget): boolean => widget.visible && !widget.isDestroyed

const childrenOf = (widget: Widget): Array<Widget> =>
  widget.getChildren().filter((child): child is Widget => "num" in child)

function descend(widget: Widget, enters: (child: Widget) => boolean, found: Array<Widget> = []): Array<Widget> {
  found.push(widget)
  for (const child of childrenOf(widget)) if (enters(child)) descend(child, enters, found)
  return found
}

/** A widget and all that shows inside it, parents first. */
export const shownWidgets = (widget: Widget): Array<Widget> => descend(widget, isShown)

export const boxOf = ({ screenX, screenY, width, height }: Widget): UiBox => ({ x: screenX, y: screenY, width, height })

/** A widget is clickable when it listens to the mouse and nothing covers its middle. */
export function isClickable(renderer: Renderer, widget: Widget): boolean {
  const listens = Boolean(widget._mouseListener) || Object.keys(widget._mouseListeners ?? {}).length > 0
  const { x, y, width, height } = boxOf(widget)
  if (!listens || width <= 0 || height <= 0) return false
  const onTop = renderer.hitTest(Math.floor(x + width / 2), Math.floor(y + height / 2))
  return onTop > 0 && shownWidgets(widget).some(({ num }) => num === onTop)
}

export function readState(renderer: Renderer): UiState {
  const elements: Array<UiElement> = []
  // As in OpenCode's own state, a widget inside a hidden one counts.
  for (const widget of descend(renderer.root, () => true).filter(isShown)) {
    const { id, num, focusable, focused } = widget
    const clickable = isClickable(renderer, widget)
    const editor = renderer.currentFocusedEditor === widget
    if (focusable || clickable || editor)
      elements.push({ id, num, ...boxOf(widget), focusable, focused, clickable, editor })
  }
  const focused = { renderable: renderer.currentFocusedRenderable?.num, editor: Boolean(renderer.currentFocusedEditor) }
  return { focused, elements }
}

export function readSnapshot(renderer: Renderer): UiSnapshot {
  const nodes: Array<UiNode> = []
  const visit = (widget: Widget, parent?: string): void => {
    const meaning = widget[semantics]?.()
    if (meaning) nodes.push({ id: widget.id, ...meaning, parent, element: widget.num })
    for (const child of childrenOf(widget).filter(isShown)) visit(child, meaning ? widget.id : parent)
  }
  visit(renderer.root)
  return { format: "opencode-ui-snapshot-v1", nodes }
}
