import { themeColors } from "@drive/opencode"

/** A theme file as an editor may save it, with this colour for bold text in replies. */
export function theme(markdownStrong: string, more: Readonly<Record<string, string>> = {}): string {
  const grounds = { background: "#101010", backgroundPanel: "#181818", backgroundElement: "#202020" }
  const colors = {
    ...Object.fromEntries(themeColors.map((name) => [name, "#8888ff"])),
    ...grounds,
    markdownStrong,
    ...more,
  }
  return `\ufeff// Mine\r\n${JSON.stringify({ theme: colors })}`
}
