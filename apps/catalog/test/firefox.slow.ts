// The main paths in Debian's Firefox. Playwright needs a Firefox of its own, so Puppeteer drives it.
import { pathToFileURL } from "node:url"
import { which } from "@drive/process"
import { launch } from "puppeteer-core"
import { expect, onTestFinished, test } from "vitest"
import { cli } from "../../../test/support/cli.ts"
import { eventually } from "../../../test/support/processes.ts"
import { serve } from "../../../test/support/site.ts"
import { twoSets } from "./review/support.ts"

/** Without these it looks up its maker's servers. */
const offline = { "network.dns.disabled": true, "network.captive-portal-service.enabled": false }

test("Firefox browses, searches, compares and reviews, on the site and in a report", async () => {
  const out = await twoSets()
  const browser = await launch({
    browser: "firefox",
    executablePath: which("firefox-esr"),
    defaultViewport: { width: 1280, height: 900 },
    extraPrefsFirefox: offline,
    timeout: 100_000,
  })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  const faults = []
  page.on("pageerror", (error) => faults.push(error))
  const values = (selector, key = "textContent") =>
    eventually(() => page.$$eval(selector, (all, name) => all.map((element) => element[name]), key))
  const click = (selector, options?) => page.locator(selector).click(options)

  await page.goto(await serve(out))
  await values(".card img", "complete").toEqual([true, true, true])
  await click(".finder button")
  await page.locator("dialog input").fill("retrying rate")
  await values("[role=option] .title").toEqual(["retry"])
  await click("[role=option]")
  await values(".stage .text").toEqual([expect.stringContaining("Retrying soon")])
  await click('[title^="Copy screen text"]')
  await values(".toast p").toEqual(["Copied the screen text"])
  await click('nav a[href^="#/compare"]')
  await click('[aria-label^="Accept wherever #808080"]')
  await click('[data-address="chat/home"]')
  await click(".choices button:nth-child(2)")
  await click(".frame", { offset: { x: 20, y: 20 } })
  await values(".frame input", "value").toEqual([expect.stringMatching(/^\d$/)])
  await click(".choices button:first-child")
  await click('[title^="Add a note"]')
  await click(".cell-picker:focus")
  await page.waitForSelector("textarea:focus")
  await page.keyboard.type("From Firefox")
  await page.reload()
  await values("textarea", "value").toEqual(["From Firefox"])

  const { stdout } = await cli(["diff", "--json", "--out", out])
  await page.goto(pathToFileURL(JSON.parse(stdout).page).href)
  await values(".progress p").toEqual(["1 of 3 changes reviewed: 1 accepted, 0 rejected."])
  await click('[data-address="chat/list"]')
  await values(".stage img", "naturalWidth").toEqual(Array(2).fill(expect.toSatisfy((width) => width > 0)))
  await values(".causes .summary").toEqual(["#808080 became #303030", '"a new row" was added'])
  expect(faults).toEqual([])
})
