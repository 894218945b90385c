import type { VNode } from "preact"
import { useEffect } from "preact/hooks"
import { createStore } from "../model/store.ts"
import { Button } from "./controls.tsx"

const toast = createStore<{ readonly message: string } | undefined>(undefined)
const toastMs = 2000

/** A site served over plain HTTP has no `navigator.clipboard`. */
function copyByEvent(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text)
    event.preventDefault()
  }
  document.addEventListener("copy", fill, { once: true })
  const copied = document.execCommand("copy")
  document.removeEventListener("copy", fill)
  return copied
}

/** Puts text on the clipboard, and says so. */
export function copy(what: string, text: string): void {
  const report = (copied: boolean): void =>
    toast.set({ message: copied ? `Copied the ${what}` : `The browser would not copy the ${what}` })
  if (!isSecureContext) return report(copyByEvent(text))
  navigator.clipboard.writeText(text).then(
    () => report(true),
    () => report(copyByEvent(text)),
  )
}

/** Where `copy` speaks. */
export function Toast(): VNode {
  const shown = toast.use()
  useEffect(() => {
    const timer = setTimeout(() => toast.set(undefined), toastMs)
    return () => clearTimeout(timer)
  }, [shown])
  return (
    <div class="toast" role="status">
      {shown && <p>{shown.message}</p>}
    </div>
  )
}

/** A shell command with a button that copies it. */
export const Command = ({ text }: { readonly text: string }): VNode => (
  <div class="command">
    <code>{text.split(/( )/).map((word) => (word === " " ? word : <span>{word}</span>))}</code>
    <Button icon="copy" label="Copy the command" compact onClick={() => copy("command", text)} />
  </div>
)
