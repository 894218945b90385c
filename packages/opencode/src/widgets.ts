/** Something on screen that takes focus or clicks. `num` is its target for `focus` and `click`. */
export interface UiElement {
  readonly id: string
  readonly num: number
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
  readonly focusable: boolean
  readonly focused: boolean
  readonly clickable: boolean
  readonly editor: boolean
}

/** What has the focus, and every interactive element. */
export interface UiState {
  readonly focused: { readonly renderable?: number; readonly editor: boolean }
  readonly elements: ReadonlyArray<UiElement>
}

/** A widget that says what it is. `element` is the `num` of its element. */
export interface UiNode {
  readonly id: string
  readonly role: string
  readonly element: number
  readonly instance?: string
  readonly parent?: string
  readonly label?: string
  readonly focused?: boolean
  readonly selected?: boolean
  readonly expanded?: boolean
  readonly disabled?: boolean
}

/** The semantic tree, as a flat list. */
export interface UiSnapshot {
  readonly format: "opencode-ui-snapshot-v1"
  readonly nodes: ReadonlyArray<UiNode>
}

/** A rectangle of cells. */
export interface UiBox {
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
}
