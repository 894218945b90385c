import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { expectProgramRan, newUser, tarball, useInstance, useLibrary, usePages } from "./support/install.ts"

test("the packed tarball installs and works, for a user who is not root", { timeout: 900_000 }, async () => {
  const user = await newUser()
  await user.install("npm", "install", "--no-audit", await tarball(user.home))
  expect(Number.parseInt(await user.run("du", "-sm", "node_modules"))).toBeLessThan(150)

  const dist = join(user.cwd, "node_modules/opencode-drive/dist")
  const notices = readFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8")
  for (const name of ["effect", "node-pty", "preact", "@xterm/headless"]) expect(notices).toContain(`\n${name} `)
  const files = readdirSync(dist, { recursive: true })
  const families = files.flatMap((file) => /([^/]+)\.LICENSE(\.txt)?$/.exec(file)?.[1] ?? [])
  const fonts = files.flatMap((file) => /[^/]+\.woff2?$/.exec(file) ?? [])
  expect(fonts.filter((font) => !families.some((family) => font.startsWith(family)))).toEqual([])

  await useInstance(user)

  const offline = (...args) =>
    user.run("env", "npm_config_offline=true", `npm_config_cache=${user.home}/empty`, "opencode-drive", ...args)
  await expect(offline("check", "drive.ts")).rejects.toThrow(/Could not fetch TypeScript[^]*doctor --fetch/)
  expect(await user.drive("doctor")).toContain("Not here yet: TypeScript, esbuild, the font renderer.")
  await usePages(user)
  expect(await user.drive("doctor")).toContain("Not here yet: TypeScript, esbuild.")
  await user.drive("doctor", "--fetch")
  expectProgramRan(await offline("run", "drive.ts"))
  await useLibrary(user)
})
