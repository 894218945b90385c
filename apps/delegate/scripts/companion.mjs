// What the plugin's commands and subagent run. It is the `opencode-delegate` command.
await import(new URL("../dist/cli.cjs", import.meta.url).href)
