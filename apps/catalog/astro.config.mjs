import { defineConfig } from "astro/config"

export default defineConfig({
  // With the styles in the page, every URL is relative to the page, so the site works under any path.
  build: { assets: "assets", assetsPrefix: ".", inlineStylesheets: "always" },
  vite: {
    build: { assetsInlineLimit: 0 },
    // Astro needs a later `cookie` than the one that npm puts at the root of the workspace.
    resolve: { noExternal: ["cookie"] },
  },
})
