import { patchFileChanges, patchSuccess } from "./patch.ts"

/** OpenCode's flows, in the order in which the catalog shows them. */
export default [patchSuccess, patchFileChanges]
