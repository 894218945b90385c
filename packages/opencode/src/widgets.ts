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

/** The middle of something that takes clicks, and the first words in it. */
export interface ClickSpot {
  readonly label: string
  readonly x: number
  readonly y: number
}

/** What a walk needs to know of a TUI to choose its next step, and to check the last. */
export interface Survey {
  /** The id of the session that is open. */
  readonly session: string | null
  /** The title of the dialog that is open. */
  readonly dialog: string | null
  /** The editor that has the focus. All kinds but `other` are modes of the prompt. */
  readonly editor: { readonly text: string; readonly kind: "prompt" | "shell" | "completion" | "other" } | null
  readonly spots: ReadonlyArray<ClickSpot>
  /** The text of each widget but that editor, also where it is covered or scrolled away. */
  readonly texts: ReadonlyArray<string>
  /** The keys that have a binding just now, such as `ctrl+d`, where the TUI can tell. */
  readonly keys: ReadonlyArray<string>
  /** How many times the TUI has asked for a frame since the first survey. */
  readonly framesAsked: number
  /** What has been thrown and not caught since the first survey. */
  readonly uncaught: ReadonlyArray<string>
}

/** One of OpenCode's commands, or a plugin's. `id` is what `dispatch` takes. */
export interface UiCommand {
  readonly id: string
  readonly title?: string
  readonly category?: string
  /** Its first key binding, such as `ctrl+x n`. */
  readonly key?: string
  /** What follows the `/` that runs it from the prompt. */
  readonly slash?: string
  /** Whether it takes the text that follows its slash name. */
  readonly takesInput: boolean
  /** Whether the command palette lists it. */
  readonly palette: boolean
}
