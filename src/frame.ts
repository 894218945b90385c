export * from "@drive/frame"
