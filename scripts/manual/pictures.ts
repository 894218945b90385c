// Remakes the manual's pictures by following its guides, so each shows what a reader gets: npm run docs:pictures [GUIDE]
import { execFileSync } from "node:child_process"
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { pinnedVersion } from "@drive/opencode"
import type { Page } from "playwright-core"
import { launchChromium } from "../../test/support/chromium.ts"
import { root } from "../bundle.ts"
import { blocksOf, installGlobally, save, shellScript } from "./pages.ts"

/** A file that a guide makes or prints the path of. For a web page, also its height and what to do there first. */
type Source = string | { readonly page: string; readonly height: number; readonly show: (page: Page) => Promise<void> }

const overview = (page: Page): Promise<void> => page.locator("[data-address]").first().waitFor()

const change =
  (address: string) =>
  async (page: Page): Promise<void> => {
    await page.locator(`[data-address="${address}"]`).click()
    await page.locator(".stage .text span").last().waitFor()
  }

/** Runs in the page. */
const fullyDrawn = (): Promise<unknown> =>
  Promise.all([
    document.fonts.ready,
    ...Array.from(document.images, (image) => Object.assign(image, { loading: "eager" }).decode()),
  ])

const report = "report/index.html"

const guides: Readonly<Record<string, Readonly<Record<string, Source>>>> = {
  "getting-started": { "hello.png": "hello.png", "permission.png": "permission.png" },
  review: {
    "review.png": { page: report, height: 760, show: overview },
    "review-change.png": { page: report, height: 670, show: change("home/home") },
  },
  plugins: { "greeter.png": "greeter.png" },
  "mcp-servers": { "forecast.png": "forecast.png" },
  themes: {
    "harbor.png": "harbor.png",
    "theme-review.png": { page: report, height: 700, show: change("markdown/markdown-code") },
  },
  "bug-reports": { "reported.png": "reported.png" },
  trace: {
    "trace.png": {
      page: "trace.html",
      height: 540,
      show: (page) =>
        page
          .getByText(/^read\b/)
          .last()
          .click(),
    },
  },
  demo: { "demo.gif": "demo.gif" },
}

const scratch = mkdtempSync(join(tmpdir(), "drive-manual-"))
const env = {
  ...process.env,
  ...installGlobally(join(scratch, "global")),
  OPENCODE_DRIVE_HOME: join(scratch, "home"),
  OPENCODE_DRIVE_OPENCODE: pinnedVersion,
}
const shell = (cwd: string, script: string): string =>
  execFileSync("sh", ["-ec", `exec 2>&1\n${script}`], { cwd, env, encoding: "utf8" })

/** Follows a guide as far as its last picture needs, and gives a way to find its files. */
function follow(guide: string): (name: string) => string {
  const folder = join(scratch, guide)
  mkdirSync(folder)
  let printed = ""
  for (const block of blocksOf(`docs/${guide}.md`)) {
    if (block.code.includes("vitest")) break
    if (block.kind === "file") save(folder, block)
    if (block.kind === "example" && block.language === "sh") printed += shell(folder, shellScript(block.code))
  }
  console.log(printed)
  return (name) => printed.split(/\s/).find((word) => word.endsWith(`/${name}`)) ?? resolve(folder, name)
}

symlinkSync(join(root, "node_modules"), join(scratch, "node_modules"))
const chosen = process.argv.slice(2)
const browser = await launchChromium()
try {
  for (const [guide, pictures] of Object.entries(guides)) {
    if (chosen.length > 0 && !chosen.includes(guide)) continue
    const find = follow(guide)
    for (const [name, source] of Object.entries(pictures)) {
      const path = join(root, "docs/images", name)
      if (typeof source === "string") copyFileSync(find(source), path)
      else {
        const viewport = { width: 1280, height: source.height }
        const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5, colorScheme: "dark" })
        await page.goto(pathToFileURL(find(source.page)).href)
        await source.show(page)
        await page.evaluate(fullyDrawn)
        await page.mouse.move(0, 0)
        await page.screenshot({ path, animations: "disabled" })
      }
    }
  }
} finally {
  await browser.close()
  shell(scratch, "opencode-drive prune --force")
  rmSync(scratch, { recursive: true })
}
