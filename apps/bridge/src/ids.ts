import { uniqueId } from "@drive/process"

let last = 0n

/** An id in OpenCode's form. The TUI orders by it: sessions with the newest first, and all else with the oldest. */
export function newId(prefix: "ses" | "msg" | "prt" | "per" | "que" | "evt"): string {
  const now = BigInt(Date.now()) << 12n
  last = now > last ? now : last + 1n
  const order = BigInt.asUintN(48, prefix === "ses" ? ~last : last)
  return `${prefix}_${order.toString(16).padStart(12, "0")}${uniqueId(7)}`
}
