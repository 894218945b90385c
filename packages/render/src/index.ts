export { RenderError } from "./errors.ts"
export * from "./png.ts"
export * from "./svg.ts"
