// Every package manager, from a tarball and from a git URL. DRIVE_TEST_NODES adds other Nodes: the paths of their
// programs, with commas between.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { beforeAll, describe, test } from "vitest"
import manifest from "../../package.json"
import { checkout, exec, expectProgramRan, newUser, tarball, useInstance, useLibrary } from "../support/install.ts"

const nodes = [process.execPath, ...(process.env.DRIVE_TEST_NODES?.split(",") ?? [])]

async function gitUrl(folder) {
  await exec("git", ["clone", "--quiet", "--no-hardlinks", checkout, join(folder, "clone")])
  return `git+file://${join(folder, "clone")}`
}

/** pnpm builds a package from git only if that very commit is allowed to. */
async function allowedGitUrl(folder) {
  const url = await gitUrl(folder)
  const commit = (await exec("git", ["rev-parse", "HEAD"], { cwd: join(folder, "clone") })).stdout.trim()
  return [`--allow-build=opencode-drive@${url}#${commit}`, url]
}

/** pnpm lets a project import only what it has installed itself. */
const imported = ["effect", "@types/node"].map((name) => `${name}@${manifest.dependencies[name]}`)

const installs = [
  ["npm", "a tarball", async (home) => ["install", "--no-audit", await tarball(home)]],
  ["pnpm", "a tarball", async (home) => ["add", await tarball(home), ...imported]],
  ["bun", "a tarball", async (home) => ["add", await tarball(home)]],
  ["npm", "a git URL", async (home) => ["install", "--no-audit", await gitUrl(home)]],
  ["pnpm", "a git URL", async (home) => ["add", ...(await allowedGitUrl(home)), ...imported]],
  ["bun", "a git URL", async (home) => ["add", "--trust", await gitUrl(home)]],
]

let managers

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "drive-managers-"))
  await exec("npm", ["install", "--prefix", folder, "--no-audit", "pnpm@10"])
  managers = join(folder, "node_modules/.bin")
  copyFileSync(join(checkout, "node_modules/bun/bin/bun.exe"), join(managers, "bun"))
  await exec("chmod", ["-R", "a+rX", folder])
  return () => rmSync(folder, { recursive: true })
})

describe.each(nodes)("on %s", (node) => {
  test.each(installs)("%s installs %s, and it works", async (manager, _, args) => {
    const user = await newUser([dirname(node), managers])
    await user.install(manager, ...(await args(user.home)))
    await useInstance(user)
    expectProgramRan(await user.drive("run", "drive.ts"))
    if (manager === "bun") expectProgramRan(await user.run("bun", "--bun", "opencode-drive", "run", "drive.ts"))
    await useLibrary(user)
  })
})
