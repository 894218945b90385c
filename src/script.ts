export { defineScript } from "@drive/driver"
export type {
  AutomaticScript,
  ManualScript,
  ManualScriptContext,
  Script,
  ScriptContext,
  SetupContext,
} from "@drive/driver"
