export * from "./emulator.ts"
export * from "./input.ts"
export * from "./terminal.ts"
export * from "./timeline-writer.ts"
