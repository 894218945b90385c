export * from "@drive/llm"
export * from "@drive/llm/llm"
