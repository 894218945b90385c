import { fileURLToPath } from "node:url"

/** The path of a file of the build. All bundles lie one folder below its root. */
export const distFile = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url))
