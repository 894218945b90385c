import { describe } from "vitest"
import { releases } from "../../../../test/support/releases.ts"
import { drive, failure } from "../support.ts"

/** Declares the same tests once for each release. */
export const onEachRelease = (declare) =>
  describe.each(releases)("OpenCode %s", (version) => {
    const on = (options) => ({ ...options, opencode: { version, ...options.opencode } })
    declare({
      version,
      v1: version.startsWith("1."),
      drive: (options, body) => drive(on(options), body),
      failure: (options, body) => failure(on(options), body),
    })
  })
