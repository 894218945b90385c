import { createRequire } from "node:module"

const program = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js")

/** The reference MCP server, on one folder. */
export const filesystemServer = (folder) => ({ name: "files", command: process.execPath, args: [program, folder] })
