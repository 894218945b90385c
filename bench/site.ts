// The catalog site: the weight of its first view, how soon a key paints, and how both it and the build scale with sets.
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { type CaptureSet, manifestPath, readFrame, readSets } from "@drive/capture"
import { hashFrame, writePicture } from "@drive/capture/publish"
import type { Frame } from "@drive/frame"
import { writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Browser, Page } from "playwright-core"
import { appPath } from "../apps/catalog/scripts/places.mjs"
import { serveSite } from "../apps/catalog/scripts/site-server.ts"
import { launchChromium } from "../test/support/chromium.ts"
import { median, node, scratch, show, showRatio, timed } from "./harness.ts"

const flows = ["patch-success-lifecycle", "shell-lifecycle", "search-lifecycle"]
const viewport = { width: 1440, height: 900 }

/** Gives a frame a background of its own, so that no two sets share a picture and the build saves no work. */
const tinted = (frame: Frame, level: number): Frame => ({
  ...frame,
  lines: frame.lines.map(({ spans }) => ({
    spans: spans.map((span) => ({ ...span, bg: [span.bg[0], span.bg[1], level, 255] })),
  })),
})

const writeRevision = Effect.fnUntraced(function* (real: CaptureSet, out: string, level: number) {
  const version = `3.0.${level + 100}`
  const id = `${version}--opencode`
  const copies = yield* Effect.forEach(real.flows, (flow) =>
    Effect.forEach(flow.states, (state) =>
      Effect.gen(function* () {
        const frame = tinted(yield* readFrame(real, state), level)
        return { ...state, ...(yield* writePicture(join(out, id), state.address, frame)), hash: hashFrame(frame) }
      }),
    ).pipe(Effect.map((states) => ({ ...flow, states }))),
  )
  const manifest = { ...real, folder: undefined, id, source: version, label: version, version, flows: copies }
  yield* writeAtomic(manifestPath(join(out, id)), JSON.stringify(manifest))
})

/** Builds a site of `count` revisions from nothing. The newest are the same whatever the count. */
async function build(real: CaptureSet, count: number): Promise<{ out: string; dist: string; ms: number }> {
  const [out, dist] = [join(scratch, `sets-${count}`), join(scratch, `site-${count}`)]
  for (let index = 0; index < count; index++) await Effect.runPromise(writeRevision(real, out, 60 - index))
  const ms = await timed(() =>
    node(["--import", "tsx", appPath("scripts/site.ts"), "build", "--out", out, "--dist", dist]),
  )
  return { out, dist, ms }
}

/** The gzipped kilobytes of all that the front page loads, and of its scripts. */
async function firstView(browser: Browser, url: string): Promise<{ all: number; scripts: number }> {
  const page = await browser.newPage({ viewport })
  await page.goto(url)
  // All thumbnails that are near enough to load are asked for together.
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".card img")?.naturalWidth)
  await page.evaluate(() => document.fonts.ready.then(() => {}))
  const sizes = await Promise.all(
    (await page.requests()).map(async (request) => ({
      script: request.resourceType() === "script",
      size: gzipSync((await (await request.response())?.body()) ?? "").length,
    })),
  )
  await page.close()
  const total = (some: typeof sizes): number => some.reduce((sum, { size }) => sum + size, 0) / 1000
  return { all: total(sizes), scripts: total(sizes.filter(({ script }) => script)) }
}

/** Milliseconds from a key to the moment that Chromium presents the new picture, by its Element Timing. */
async function paintAfter(page: Page, key: string): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    let pressed = NaN
    addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { capture: true, once: true })
    const tagger = new MutationObserver(() =>
      document.querySelector(".stage img")?.setAttribute("elementtiming", "screen"),
    )
    tagger.observe(document.body, { childList: true, subtree: true })
    const ms = new Promise<number>((resolve) =>
      new PerformanceObserver((entries, observer) => {
        for (const each of [observer, tagger]) each.disconnect()
        resolve((entries.getEntries()[0]?.startTime ?? NaN) - pressed)
      }).observe({ type: "element" }),
    )
    return { ms }
  })
  // The time that a quick reader spends on a screen.
  await page.waitForTimeout(300)
  await page.keyboard.press(key)
  return watch.evaluate(({ ms }) => ms)
}

async function showSwitches(browser: Browser, url: string, address: string): Promise<void> {
  const page = await browser.newPage({ viewport })
  await page.goto(`${url}#/states/${address}`, { waitUntil: "networkidle" })
  for (const [what, key] of Object.entries({ step: "ArrowRight", set: "ArrowDown" })) {
    const samples: Array<number> = []
    while (samples.length < 11) samples.push(await paintAfter(page, key))
    show(`key to painted picture, next ${what}`, median(samples), "ms", { atMost: 50 })
  }
  await page.close()
}

const captured = join(scratch, "captured")
await node([appPath("scripts/run.mjs"), "capture", "--out", captured, ...flows.flatMap((id) => ["--flow", id])])
const [real] = await Effect.runPromise(readSets(captured))
const states = real?.flows.flatMap((flow) => flow.states) ?? []
if (real === undefined || states[0] === undefined) throw new Error("The capture gave no states.")
const { address } = states[0]

const [few, many] = [await build(real, 6), await build(real, 60)]
show(`build 6 sets of ${states.length} states, no two screens alike`, few.ms)
show("build 60 such sets", many.ms)
showRatio("60 sets / 6", many.ms / few.ms, { atMost: 11 })

await Effect.gen(function* () {
  const [small, large] = [yield* serveSite({ ...few, port: 0 }), yield* serveSite({ ...many, port: 0 })]
  const browser = yield* Effect.acquireRelease(Effect.promise(launchChromium), (it) => Effect.promise(() => it.close()))
  yield* Effect.promise(async () => {
    const [six, sixty] = [await firstView(browser, small), await firstView(browser, large)]
    show("JavaScript on first load, gzipped", sixty.scripts, "kB", { atMost: 60 })
    show("first view with 6 sets, pictures and fonts included, gzipped", six.all, "kB")
    show("first view with 60 sets", sixty.all, "kB")
    showRatio("60 sets / 6", sixty.all / six.all, { atMost: 1 })
    await showSwitches(browser, large, address)
  })
}).pipe(Effect.scoped, Effect.runPromise)
