export * from "@drive/render"
export type { Recording } from "@drive/driver"
