export { ExploreError } from "./errors.ts"
