import type { Limits } from "../protocol.ts"

/** What any program on macOS reads in order to start. None of it is the user's. */
const systemFiles = [
  "/System/Library",
  "/System/Volumes/Preboot",
  "/usr/lib",
  "/usr/share",
  "/private/var/db",
  "/private/etc/ssl",
  "/opt/homebrew/Cellar",
  "/usr/local/Cellar",
  "/dev/urandom",
  "/dev/random",
]

const each = (filter: string, paths: ReadonlyArray<string>): string =>
  paths.map((path) => `(${filter} ${JSON.stringify(path)})`).join(" ")

/** Some limits as a profile for macOS's `sandbox-exec`. Of two rules that apply, the later wins. */
export const seatbeltProfile = ({ write, read, list = [], run, ports }: Limits): string =>
  [
    "(version 1)",
    "(allow default)",
    "(deny file-read-data file-write* process-exec network-outbound appleevent-send lsopen)",
    '(deny mach-lookup (global-name "com.apple.pasteboard.1"))',
    `(allow file-read-data ${each("literal", ["/", ...list])} ${each("subpath", [...systemFiles, ...read, ...run])})`,
    `(allow file-read-data file-write* (regex #"^/dev/ttys") ${each("subpath", [...write, "/dev/null"])})`,
    `(allow process-exec ${each("subpath", run)})`,
    "(allow network-outbound (remote unix-socket))",
    ...ports.map((port) => `(allow network-outbound (remote tcp "localhost:${port}"))`),
  ].join("\n")
