import axe from "axe-core"
import { describe, expect, test } from "vitest"
import { open } from "./support.ts"

/** Each view, the key to press in it, and what shows once it is whole. */
const views = [
  ["#/states", "", ".sheet"],
  ["#/flows", "", ".strip"],
  ["#/flows/broken", "", "video"],
  ["#/states/broken/_failure", "", ".text span"],
  ["#/compare", "", ".kind"],
  ["#/compare/chat/reply", "c", ".cell-picker:focus"],
  ["#/compare/chat/reply", "Enter", "textarea"],
  ["#/compare/chat/reply?mode=slider", "", ".divider"],
  ["#/states/chat/reply", "/", "[role=option]"],
]

describe.each([
  { colorScheme: "light", viewport: { width: 1440, height: 900 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
])("$colorScheme, $viewport.width wide", (options) => {
  test("no view has a serious axe finding or scrolls sideways", async () => {
    const page = await open("", options)
    await page.evaluate(axe.source)
    for (const [hash, key, ready] of views) {
      await page.evaluate((to) => location.hash.startsWith(`${to}?b`) || (location.hash = to), hash)
      if (key !== "") await page.locator(".text span").first().waitFor()
      if (key !== "") await page.keyboard.press(key)
      await page.locator(ready).first().waitFor()
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }))
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical")
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([])
      expect(await page.evaluate(() => document.documentElement.scrollWidth), hash).toBe(options.viewport.width)
    }
  })
})

test("the reader's choice of appearance outlasts a reload", async () => {
  const page = await open("", { colorScheme: "dark" })
  const ground = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)
  const dark = await ground()
  await page.getByRole("button", { name: "Appearance: system" }).click()
  await page.reload()
  await page.getByRole("button", { name: "Appearance: light" }).waitFor()
  expect(await ground()).not.toBe(dark)
})
