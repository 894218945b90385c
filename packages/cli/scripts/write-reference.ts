// Remakes the command reference: npm run docs:commands
import { writeFileSync } from "node:fs"
import { commandReference, referencePath } from "./reference.ts"

writeFileSync(referencePath, commandReference())
