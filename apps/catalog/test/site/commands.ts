import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { get } from "node:http"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, onTestFinished, test } from "vitest"
import { scratch } from "../../../../test/support/files.ts"
import { buildSite } from "../../scripts/site-build.ts"
import { branch, main } from "./captures.ts"
import { baseUrl, cards, env, open, out, root, run, script, texts } from "./support.ts"

describe("the commands", () => {
  test("catalog serves on loopback to local names alone, and a reload shows a new capture", async () => {
    const sets = scratch()
    const add = (id) => cpSync(join(out, id), join(sets, id), { recursive: true })
    add(main)
    const args = [...script, "serve", "--out", sets, "--dist", "served", "--port", "0"]
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "ignore"] })
    onTestFinished(async () => {
      if (child.kill()) await once(child, "exit")
    })
    const [base] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(child.stdout, "data"))
    const page = await open("#/compare", { base })
    await texts(page, "h1").toEqual(["A comparison needs two sets"])
    add(branch)
    await page.reload()
    await cards(page).toContain("chat/wide")
    const [response] = await once(get(base, { headers: { host: "catalog.example" } }), "response")
    expect(response.resume().statusCode).toBe(403)
  })

  test("a site of no sets says how to capture one, and a build that fails leaves it as it was", async () => {
    const [sets, dist] = [scratch(), join(root, "empty/site")]
    await run(buildSite({ out: sets, dist }))
    cpSync(join(out, main), join(sets, main), { recursive: true })
    writeFileSync(join(sets, main, "chat/home.frame.json"), "{")
    expect((await run(Effect.flip(buildSite({ out: sets, dist })))).message).toContain("chat/home.frame.json")
    expect(readdirSync(join(root, "empty"))).toEqual(["site"])
    const page = await open("", { base: new URL("/empty/site/", baseUrl()).href })
    await texts(page, "h1, main code").toEqual(["Nothing is captured yet", "npm run catalog:capture"])
  })

  test("a build deletes nothing of the user's, in another folder or in an earlier site", async () => {
    const index = readFileSync(join(root, "deep/site/sets.json"))
    for (const [name, others] of [
      ["index.html", {}],
      ["CNAME", { "sets.json": index }],
    ]) {
      const dist = scratch({ [name]: "mine", ...others })
      expect((await run(Effect.flip(buildSite({ out, dist })))).message).toContain(`would delete ${join(dist, name)}`)
      expect(readFileSync(join(dist, name), "utf8")).toBe("mine")
    }
  })
})
