import { readFileSync } from "node:fs"
import { InvalidArgumentError, Option } from "@commander-js/extra-typings"
import { parseJsonFile } from "@drive/frame"
import { messageOf } from "@drive/process"
import { colorScheme, type TerminalColors } from "@drive/terminal"

function colorsArgument(text: string): TerminalColors {
  if (text === "dark" || text === "light") return text
  try {
    if (text.startsWith("#")) return colorScheme({ background: text })
    return colorScheme(parseJsonFile(text.startsWith("{") ? text : readFileSync(text, "utf8")))
  } catch (cause) {
    throw new InvalidArgumentError(
      `Give dark, light, a background like "#1a1b26", or JSON or its file. ${messageOf(cause)}`,
    )
  }
}

/** The `--terminal-colors` of a command. */
export const terminalColors = (
  byDefault = "dark, or light for a theme in light mode",
): Option<"--terminal-colors <colors>", undefined, undefined, TerminalColors> =>
  new Option(
    "--terminal-colors <colors>",
    `the terminal's own colours: dark, light, a #background, or JSON or its file (default: ${byDefault})`,
  ).argParser(colorsArgument)
