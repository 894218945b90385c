import { randomBytes } from "node:crypto"

/** Random hexadecimal digits, for a name that must not collide or a secret that must not be guessed. */
export const uniqueId = (bytes = 6): string => randomBytes(bytes).toString("hex")
