import type { Program } from "@drive/opencode/launch"
import type { Generation } from "./generation.ts"
import { v1 } from "./v1.ts"
import { v2 } from "./v2.ts"

const generations: Readonly<Record<Program["generation"], Generation>> = { 1: v1, 2: v2 }

/** How to start a program. */
export const generationOf = ({ generation }: Program): Generation => generations[generation]
