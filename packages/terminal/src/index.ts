export * from "./emulator.ts"
export * from "./timeline-writer.ts"
