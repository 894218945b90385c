import { delimiter, dirname, join } from "node:path"
import { rgPath } from "@vscode/ripgrep"

/** The folders of an instance, all below its home. */
export interface Layout {
  readonly home: string
  readonly project: string
  /** OpenCode's global config. */
  readonly config: string
  /** Drive's own files. */
  readonly drive: string
  readonly logs: string
  readonly tmp: string
}

export const layoutOf = (home: string): Layout => ({
  home,
  project: join(home, "files"),
  config: join(home, ".config", "opencode"),
  drive: join(home, ".drive"),
  logs: join(home, "logs"),
  tmp: join(home, ".tmp"),
})

/**
 * The whole environment of an isolated OpenCode. Of the caller's it has only PATH. `deadEnd` is the URL of a listener
 * of ours that refuses to act as a proxy, which keeps OpenCode's downloads on this machine. `reachable` is a further
 * host that it may connect to.
 */
export function isolatedEnv(layout: Layout, deadEnd: string, reachable?: string): Record<string, string> {
  const direct = ["127.0.0.1", "localhost", "::1", reachable].filter(Boolean).join(",")
  const proxies = { HTTP_PROXY: deadEnd, HTTPS_PROXY: deadEnd, NO_PROXY: direct }
  return {
    HOME: layout.home,
    TMPDIR: layout.tmp,
    PATH: [dirname(rgPath), process.env.PATH].filter(Boolean).join(delimiter),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value])),
    npm_config_offline: "true",
    // Sounds reach no device of the caller's, and the lack of one puts no errors on the screen.
    ALSA_CONFIG_PATH: join(layout.drive, "alsa.conf"),
    PULSE_SERVER: `unix:${join(layout.drive, "no-sound")}`,
    GIT_CONFIG_NOSYSTEM: "1",
    OPENCODE_DB: process.env.OPENCODE_DRIVE_DB || ":memory:",
    OPENCODE_MODELS_PATH: join(layout.drive, "models.json"),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    // Without this, a slow boot leaves "Finishing startup" on the screen for three seconds.
    OPENCODE_FAST_BOOT: "1",
  }
}

/** Laid over `isolatedEnv`, has a TUI wait for the server's data before it draws. */
export const ordinaryBoot = { OPENCODE_FAST_BOOT: "" } as const

/** The files in `layout.drive` that `isolatedEnv` names. */
export const isolationFiles = { "models.json": "{}", "alsa.conf": "pcm.!default { type null }\n" } as const

/**
 * Bun compiles code again once it has run a few hundred times, which takes a quarter of a boot's CPU and pays only much
 * later. With these it waits for code that is really hot, and collects no garbage while the heap is still small.
 */
export const quickBoot = {
  BUN_JSC_thresholdForJITAfterWarmUp: "2000",
  BUN_JSC_thresholdForOptimizeAfterWarmUp: "30000",
  BUN_JSC_thresholdForOptimizeAfterLongWarmUp: "30000",
  BUN_JSC_thresholdForOptimizeSoon: "30000",
  BUN_JSC_thresholdForFTLOptimizeAfterWarmUp: "1000000",
  BUN_JSC_thresholdForOMGOptimizeAfterWarmUp: "5000000",
  BUN_JSC_largeHeapSize: String(128 << 20),
} as const

/** Fixes the example prompt on the home screen, which the TUI picks at random. */
export const seededRandom = { BUN_JSC_forceWeakRandomSeed: "1", BUN_JSC_forcedWeakRandomSeed: "1" } as const
