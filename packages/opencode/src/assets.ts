import { fileURLToPath } from "node:url"

/** The path of a built file of the plugin. */
export const pluginFile = (name: string): string => fileURLToPath(new URL(`../assets/plugin/${name}`, import.meta.url))
