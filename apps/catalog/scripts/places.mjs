import { fileURLToPath } from "node:url"

/** A path in the catalog's own folder. @type {(path: string) => string} */
export const appPath = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

/** A script runs in the package's folder. Bun tells where the user stands in one variable, and npm in another. */
export function enterUserFolder() {
  const { npm_config_user_agent: runner = "", npm_config_local_prefix: bunFolder, INIT_CWD: npmFolder } = process.env
  process.chdir((runner.startsWith("bun/") ? bunFolder : npmFolder) ?? ".")
}
