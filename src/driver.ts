export * from "@drive/driver/driver"
