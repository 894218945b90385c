import { which } from "@drive/process"
import { chromium } from "playwright-core"

/** Without these it looks for updates and the like. */
const offline = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
]

/** Starts the Chromium on PATH. */
export const launchChromium = () => chromium.launch({ executablePath: which("chromium"), args: offline })
