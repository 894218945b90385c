import * as Schema from "effect/Schema"

/** The `format` of a set's manifest. */
export const manifestFormat = "opencode-drive-capture-set-v1"

/** Sets travel between machines, so a path in one must not lead out of it. */
const File = Schema.String.check(Schema.isPattern(/^[a-z][\w-]*\/[a-z_][\w.-]*$/))
const Id = Schema.String.check(Schema.isPattern(/^[a-z0-9][\w.-]*$/i))
const Tags = Schema.Array(Schema.String)

/** `frame` and `png` are paths from the set's folder. */
const picture = { frame: File, png: File, cols: Schema.Int, rows: Schema.Int }

const StateEntry = Schema.Struct({
  id: Id,
  /** `flow/state`, which a diff names its pictures after. */
  address: File,
  title: Schema.String,
  /** The flow's and its own. */
  tags: Tags,
  ...picture,
  /** Equal for two states exactly when they look the same, the cursor's style aside. */
  hash: Schema.String,
  /** The shape and colour of the cursor, if it shows. Sets of the first release lack this, and match any. */
  cursor: Schema.optional(Schema.String),
  /** The cells that masks rewrote. */
  normalized: Schema.Array(Schema.Struct({ name: Schema.String, x: Schema.Int, y: Schema.Int, width: Schema.Int })),
  /** What the flow expected here and did not find. The screen is the one that it came to instead. */
  unexpected: Schema.optional(Schema.String),
  /** Another screen that the same state gave when the flow was played again. Such a state is not compared. */
  unstable: Schema.optional(Schema.Struct(picture)),
})

/** A command that a flow tried, or a step into what one opened. */
const TriedCommand = Schema.Struct({
  /** The id that its state has, or would have. */
  id: Id,
  /** OpenCode's id for the last command on the way. */
  command: Schema.String,
  /** Why it has no state. */
  leftOut: Schema.optional(Schema.String),
  /** Set where that is a crash or a screen that never came to rest, so that what it draws is unknown. */
  failed: Schema.optional(Schema.Boolean),
  /** The id of the state that has its screen. */
  same: Schema.optional(Id),
})

/** A digest of each thing that went into a play. */
const Inputs = Schema.Struct({ opencode: Schema.String, theme: Schema.String, flow: Schema.String })

/** One flow of a set. */
export const FlowEntry = Schema.Struct({
  id: Id,
  title: Schema.String,
  tags: Tags,
  /** In the order in which they were reached. A flow that failed has those before the failure. */
  states: Schema.Array(StateEntry),
  /** The ids of the states that it did not reach. Sets of the first release lack this, even for a flow that failed. */
  unreached: Schema.optional(Schema.Array(Id)),
  /** Each command that it tried, if it tries them. */
  commands: Schema.optional(Schema.Array(TriedCommand)),
  /** Why it could not try some of its commands. What they draw is then unknown. */
  untried: Schema.optional(Schema.String),
  /** The file that defines it, or `opencode-drive/flows`. */
  scenarios: Schema.optional(Schema.String),
  madeFrom: Schema.optional(Inputs),
  /** Kept from an earlier capture, though these inputs have changed since. Such a flow is not compared. */
  stale: Schema.optional(Schema.Array(Schema.Literals(["opencode", "theme", "flow"]))),
  /** The path of an MP4 from the set's folder. */
  video: Schema.optional(File),
  /** Why it has no video, though one was asked for. */
  videoError: Schema.optional(Schema.String),
  error: Schema.optional(
    Schema.Struct({
      message: Schema.String,
      /** The state that it was on its way to. */
      state: Schema.optional(Schema.String),
      /** The last screen, unless no TUI started. */
      screen: Schema.optional(Schema.Struct(picture)),
    }),
  ),
})

const Revision = Schema.Struct({
  /** As it was asked for, such as `origin/v2`. */
  name: Schema.String,
  commit: Schema.String,
  subject: Schema.String,
  /** The commit's time, in ISO 8601 and UTC. */
  time: Schema.String,
})

/** `manifest.json`: one OpenCode in one theme. */
export const Manifest = Schema.Struct({
  format: Schema.Literal(manifestFormat),
  /** `source--theme`, which is also the name of its folder. */
  id: Id,
  /** Shared by the sets of one OpenCode in different themes. */
  source: Id,
  /** The OpenCode as people call it, such as `2.2.5` or `origin/v2 (1a2b3c4)`. */
  label: Schema.String,
  /** The version that OpenCode reports. */
  version: Schema.String,
  /** Present when it was run from a checkout. */
  revision: Schema.optional(Revision),
  theme: Schema.String,
  /** In ISO 8601 and UTC. */
  capturedAt: Schema.String,
  /** Each flow that fits this OpenCode, in order. Those that `flows` lacks were left out by `--flow` or `--shard`. */
  catalog: Schema.Array(Id),
  flows: Schema.Array(FlowEntry),
  /** The flags with which `capture` and `reproduce` get this OpenCode, theme and flows, with absolute paths. */
  flags: Schema.optional(Schema.Array(Schema.String)),
})

export type Manifest = typeof Manifest.Type
export type FlowEntry = typeof FlowEntry.Type
export type StateEntry = typeof StateEntry.Type
export type TriedCommand = typeof TriedCommand.Type
export type Inputs = typeof Inputs.Type
export type Revision = typeof Revision.Type
