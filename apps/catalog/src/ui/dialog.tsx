import type { ComponentChildren, VNode } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"

/** What any dialog is given. */
export interface DialogProps {
  readonly onClose: () => void
}

/** A modal dialog, open for as long as it is drawn. Escape or a click beside it closes it. */
export function Dialog(props: DialogProps & { readonly label: string; readonly children: ComponentChildren }): VNode {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    // Closing gives the focus back, which removal alone does not.
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      aria-label={props.label}
      onCancel={props.onClose}
      onClick={({ target }) => target === ref.current && props.onClose()}
    >
      {props.children}
    </dialog>
  )
}
