// The site as a review tool, with real clicks at the widths of a desktop and a phone. Its sets are written by hand.
import { describe } from "vitest"
import { useChromium } from "../../../test/support/site.ts"
import { controlTests } from "./review/controls.ts"
import { historyTests } from "./review/history.ts"
import { noteTests } from "./review/notes.ts"
import { troubleTests } from "./review/trouble.ts"
import { verdictTests } from "./review/verdicts.ts"

const visit = useChromium()

describe.each([{ viewport: { width: 1440, height: 900 } }, { viewport: { width: 360, height: 740 }, hasTouch: true }])(
  "$viewport.width wide",
  (device) => {
    const open = (base, hash, options) => visit(base, hash, { ...device, ...options })
    for (const tests of [verdictTests, noteTests, controlTests, historyTests, troubleTests]) tests(open)
  },
)
