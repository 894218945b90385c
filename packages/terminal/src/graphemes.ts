import { createRequire } from "node:module"
import type * as Addon from "@xterm/addon-unicode-graphemes"

// The addon reads its table from the start of a Buffer's backing store. From Node's shared pool that is other data,
// and loading then hangs or gives wrong widths.
function load(): typeof Addon {
  const { poolSize } = Buffer
  Buffer.poolSize = 0
  try {
    return createRequire(import.meta.url)("@xterm/addon-unicode-graphemes") as typeof Addon
  } finally {
    Buffer.poolSize = poolSize
  }
}

export const { UnicodeGraphemesAddon } = load()
