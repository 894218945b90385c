import { render } from "preact"
import type { Site } from "./model/site.ts"
import { App } from "./views/app.tsx"

const root = document.getElementById("app")
if (root !== null) render(<App site={JSON.parse(root.dataset.site ?? "{}") as Site} />, root)
