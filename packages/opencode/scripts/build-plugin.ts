import { build } from "esbuild"

// OpenCode loads these files on their own, so each one carries what it imports.
await build({
  entryPoints: {
    "checkout-preload": "src/plugin/checkout-preload.ts",
    confine: "src/plugin/confine.ts",
    "second-stage": "src/plugin/second-stage.ts",
    "v1/server": "src/plugin/v1-server.ts",
    "v1/tui": "src/plugin/v1-tui.ts",
    "v2/index": "src/plugin/v2-server.ts",
    "v2/tui": "src/plugin/v2-tui.ts",
  },
  outdir: "assets/plugin",
  bundle: true,
  platform: "node",
  format: "esm",
  external: ["solid-js", "bun:ffi"],
})
await build({
  entryPoints: ["src/plugin/stand-in-shell.ts", "src/plugin/end-strays.ts"],
  outdir: "assets/plugin",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
})
