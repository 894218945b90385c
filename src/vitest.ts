import type { StillScreenOptions } from "@drive/capture"
import type { WaitOptions } from "@drive/driver"
import { driveTest, type TextColors, toContainText, toHaveColor, toMatchScreen } from "@drive/testing"
import { expect } from "vitest"

declare module "vitest" {
  interface Matchers<T> {
    /** Settles a `ui`, and compares its screen with the snapshot of this name. Await it. */
    toMatchScreen(name: string, options?: StillScreenOptions): Promise<void>
    /** Waits until text is on the screen of a `ui` or, with `not`, is gone. Await it. */
    toContainText(text: string | RegExp, options?: WaitOptions): Promise<void>
    /** Waits until text shows in these colours. Await it. */
    toHaveColor(text: string | RegExp, colors: TextColors, options?: WaitOptions): Promise<void>
  }
}

expect.extend({ toMatchScreen, toContainText, toHaveColor })

/** Vitest's `test`, with `driver` and `run` on an empty project. */
export const test = driveTest()

export { driveTest } from "@drive/testing"
export type { DriveFixtures, RunEffect, TestDriver, TestOptions, TestUi } from "@drive/testing"
export { expect }
