// Re-exported so that a program needs only this package.
export * as Effect from "effect/Effect"
export * from "@drive/driver"
export { defineFlow, type Flow, type FlowContext, type FlowDefinition, type State } from "@drive/capture/flow"
