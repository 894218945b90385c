import { pinnedVersion } from "@drive/opencode"

/** One release of each generation. */
export const releases: ReadonlyArray<string> = [pinnedVersion, "1.19.5"]
