export * from "./frame.ts"
export * from "./text.ts"
