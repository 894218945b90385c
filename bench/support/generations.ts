import { pinnedVersion } from "@drive/opencode"

const chosen = process.env.OPENCODE_DRIVE_OPENCODE

/** The release that `OPENCODE_DRIVE_OPENCODE` names, or else one of each generation. */
export const releases: ReadonlyArray<string> = chosen ? [chosen] : [pinnedVersion, "1.19.5"]
