export * from "@drive/capture"
