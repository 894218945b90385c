import { createRequire } from "node:module"
import type * as Addon from "@xterm/addon-unicode-graphemes"
import type { IUnicodeVersionProvider, Terminal } from "@xterm/headless"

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

const { UnicodeGraphemesAddon } = load()

/** xterm packs a character's width into these bits of its properties. */
const widthBits = 0b110
const wide = 2 << 1

const firstPictograph = 0x1_f300
const isEmoji = (codePoint: number): boolean =>
  codePoint >= firstPictograph && /\p{Emoji_Presentation}/u.test(String.fromCodePoint(codePoint))

/** Has a terminal join graphemes, and count as wide the emoji that are newer than the addon's table, as OpenCode does. */
export function useGraphemes({ unicode }: Terminal): void {
  const register = (provider: IUnicodeVersionProvider): void => {
    unicode.register({
      version: provider.version,
      wcwidth: (codePoint) => provider.wcwidth(codePoint),
      charProperties: (codePoint, preceding) => {
        const properties = provider.charProperties(codePoint, preceding)
        return isEmoji(codePoint) ? (properties & ~widthBits) | wide : properties
      },
    })
    unicode.activeVersion = provider.version
  }
  new UnicodeGraphemesAddon().activate({ unicode: { register } } as never)
}
