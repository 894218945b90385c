import { createRequire } from "node:module"
import { type OnDemand, onDemand, type ProcessError } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Esbuild from "esbuild"
import manifest from "../../package.json" with { type: "json" }

/** TypeScript's compiler itself. The `tsc` of the package `typescript` is a Node script that would start it. */
export const typescript: OnDemand = onDemand(
  "TypeScript",
  `@typescript/typescript-${process.platform}-${process.arch}`,
  manifest.dependencies.typescript,
)

/** esbuild, which compiles users' modules and follows their imports. */
export const esbuild: OnDemand = onDemand("esbuild", "esbuild", manifest.dependencies.esbuild)

/** The API of that. */
export const loadEsbuild: Effect.Effect<typeof Esbuild, ProcessError> = Effect.map(
  esbuild.fetch,
  (folder) => createRequire(import.meta.url)(folder) as typeof Esbuild,
)
