import { readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { expect, test } from "vitest"
import { cli } from "../../../../test/support/cli.ts"
import { scratch } from "../../../../test/support/files.ts"
import { eventually } from "../../../../test/support/processes.ts"
import { screen, writeSet } from "../../../../test/support/sets.ts"
import { cards, clipboard, marked, serve, texts } from "../../../../test/support/site.ts"
import { changes, click, flowsOf, noteTexts, pair, pinNote, twoSets } from "./support.ts"

const progress = (page) => texts(page, ".progress p")

async function savedFile(page) {
  await click(page, "Share")
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save a file", "link")])
  const file = join(scratch(), "review.json")
  await download.saveAs(file)
  return file
}

export function verdictTests(open) {
  test("causes are those of diff, a group is judged at once, and a verdict holds until its screen changes", async () => {
    const out = await twoSets()
    const page = await open(await serve(out), "#/compare")
    const diff = async () => JSON.parse((await cli(["diff", "--json", "--out", out])).stdout)
    const causes = ["#808080 became #303030", '"Ask anything" became "Ask away"', '"a new row" was added']
    await texts(page, ".causes .summary").toEqual(causes)
    await texts(page, ".unreadable strong").toEqual(["1.5:1"])
    await click(page, /^Accept wherever #808080/)
    // The other two states have a second cause.
    await progress(page).toEqual(["1 of 3 changes reviewed: 1 accepted, 0 rejected."])
    await click(page, /^"a new row" was added/, "link")
    await cards(page).toEqual(["chat/list"])
    await click(page, "Accept this cause")
    await page.locator('[data-address="chat/list"]').click()
    await marked(page, "added").toEqual({ x: 0, y: 0, width: 9 })
    await texts(page, ".legend > span").toEqual(["Unreadable 15", "Added 9", "Moved 20"])
    await page.goto(page.url().replace(/#.*/, `#/compare/chat/home?${pair}`))
    await click(page, "Reject")
    await click(page, "Copy review as Markdown")
    await clipboard(page).toMatch(
      /2 accepted, 1 rejected[^]*\*\*Rejected:\*\* \[`chat\/home`\][^]*\*\*Accepted:\*\* `chat\/list`/,
    )
    await eventually(async () => (await diff()).verdicts.rejected).toEqual(["chat/home"])
    expect((await diff()).groups.map(({ summary }) => summary.replace(/, in .*/, ""))).toEqual(causes)
    await click(page, "Back", "link")
    await writeSet(out, "b", flowsOf({ ...changes, label: "Ask me" }))
    await progress(page).toEqual(["2 of 3 changes reviewed: 2 accepted, 0 rejected."])
    await click(page, "to review 1", "link")
    await cards(page).toEqual(["chat/home"])
  })

  test("a review goes from a report to a colleague as a file, and on as a link, and overrules nothing", async () => {
    const [out, report] = [await twoSets(), scratch()]
    await cli(["diff", "--out", out, "--report", report])
    const page = await open(`${pathToFileURL(report).href}/`, "index.html")
    await click(page, "Accept all")
    await page.locator('[data-address="chat/home"]').click()
    await pinNote(page, "Shorter is better")
    await page.reload()
    const file = await savedFile(page)
    const passed = await cli(["diff", "--out", out, "--verdicts", file])
    expect(passed).toMatchObject({ code: 0, stdout: expect.stringContaining("3 accepted, 0 rejected") })

    const colleague = await open(await serve(out), "#/compare")
    await click(colleague, /^Reject wherever "Ask anything"/)
    await click(colleague, "Share")
    await colleague.locator("input[type=file]").setInputFiles(file)
    await texts(colleague, ".notices p").toEqual([
      "Added 2 verdicts and 1 note to your review. Yours differ in 1 verdict and 0 notes, and are kept.",
    ])
    await progress(colleague).toEqual(["3 of 3 changes reviewed: 2 accepted, 1 rejected."])
    await click(colleague, "Take theirs")
    await click(colleague, "Share")
    await click(colleague, "Copy a link")
    await clipboard(colleague).toContain("&review=")

    const { hash } = new URL(await colleague.evaluate(() => navigator.clipboard.readText()))
    const third = await open(await serve(await twoSets()), hash)
    await progress(third).toEqual(["3 of 3 changes reviewed: 3 accepted, 0 rejected."])
    await click(third, "Dismiss")
    await third.locator('[data-address="chat/home"]').click()
    await eventually(() => noteTexts(third)).toEqual(["Shorter is better"])
    await third.goto(third.url().replace(/#.*/, hash.slice(0, -20)))
    await texts(third, ".notices p").toEqual([expect.stringContaining("cut short")])
    expect(readFileSync(file, "utf8")).toContain("opencode-drive-review-v1")
  })

  test("one file carries the verdicts of several comparisons, as a review in several themes needs", async () => {
    const out = await twoSets()
    await writeSet(out, "c", flowsOf({ muted: "#404040" }))
    const page = await open(await serve(out), `#/compare?${pair}`)
    await click(page, "Accept all")
    await page.goto(page.url().replace("after=b", "after=c"))
    await progress(page).toEqual([expect.stringMatching(/^0 of 3/)])
    await click(page, "Accept all")
    const file = await savedFile(page)
    for (const set of ["b", "c"])
      expect(await cli(["diff", "a", set, "--out", out, "--verdicts", file])).toMatchObject({ code: 0 })
  })

  test("with no change, the verdict is that of diff, and nothing that was not compared is called otherwise", async () => {
    const [one, two] = [screen(["one"]), screen(["two"])]
    const out = await twoSets({ chat: { states: { first: one } } }, { chat: { states: { first: one } } })
    const page = await open(await serve(out), `#/compare?${pair}`)
    await texts(page, ".empty h2").toEqual(["No differences"])
    for (const [flows, members, shown] of [
      [{ other: {} }, { catalog: ["chat", "other"] }, /^skipped Not compared/],
      [{ chat: { error: { message: "It broke" }, unreached: ["first"] } }, {}, /1 not reached/],
      [{ chat: { states: { first: two }, stale: ["theme"] } }, {}, /^stale Stale in b/],
      [{ chat: { states: { first: { frame: two, again: one, unexpected: '"one"' } } } }, {}, /1 unstable/],
    ]) {
      await writeSet(out, "b", flows, members)
      const { code, stderr } = await cli(["diff", "--out", out])
      await texts(page, ".empty p").toEqual([stderr.trim()])
      await texts(page, ".tally a, .caveats li").toContainEqual(expect.stringMatching(shown))
      await texts(page, ".tally a").toEqual(expect.arrayContaining(["0 changed", "0 removed", "0 unchanged"]))
      expect(code).toBe(2)
    }
    await page.locator('[data-address="chat/first"]').click()
    await texts(page, ".screen .text").toEqual(["one", "two", "one"].map((text) => expect.stringContaining(text)))
    await texts(page, ".modes .notice").toEqual([
      expect.stringContaining("two plays differ"),
      'Expected but not found after: "one"',
    ])
  })
}
