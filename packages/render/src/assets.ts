import { fileURLToPath } from "node:url"

/** The path of a file that the build generates. */
export const assetPath = (name: string): string => fileURLToPath(new URL(`../assets/${name}`, import.meta.url))
