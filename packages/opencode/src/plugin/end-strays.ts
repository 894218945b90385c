// A watchdog runs this when Drive has ended without tidying up. Its argument is the mark of the processes to end.
import { endMarked, hasMark } from "@drive/process"
import * as Effect from "effect/Effect"

const [mark] = process.argv.slice(2)
if (mark !== undefined) Effect.runFork(endMarked(hasMark(mark)))
