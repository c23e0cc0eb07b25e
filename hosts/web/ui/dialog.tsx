import { signal } from "@preact/signals"
import { type ComponentChildren, createContext, type VNode } from "preact"
import { useContext, useId, useLayoutEffect, useRef } from "preact/hooks"
import { Button } from "./button.js"
import { common } from "./text.js"

interface Props {
  title: string
  wide?: boolean
  onClose: () => void
  children: ComponentChildren
}

const SetAside = createContext(false)

/** The browser's own modal, which traps the focus, closes on Escape and hands the focus back. */
export const Dialog = ({ title, wide, onClose, children }: Props) => {
  const element = useRef<HTMLDialogElement>(null)
  const id = useId()
  const setAside = useContext(SetAside)
  useLayoutEffect(() => {
    if (setAside) return
    const dialog = element.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>(".stack :is(input:not([hidden]), select, textarea, button)")?.focus()
    return () => dialog?.close()
  }, [setAside])
  return (
    <dialog ref={element} class={`dialog ${wide ? "wide" : ""}`} aria-labelledby={id} onCancel={onClose}>
      <header class="row">
        <h2 id={id} class="grow">
          {title}
        </h2>
        <Button look="quiet" icon="close" label={common().close} onClick={onClose} />
      </header>
      <div class="stack">{children}</div>
    </dialog>
  )
}

const opened = signal<{ readonly key: symbol; readonly view: () => VNode } | undefined>(undefined)

export const closeDialog = () => {
  opened.value = undefined
}

/** Shows one dialog, in place of any other. */
export const openDialog = (view: () => VNode) => {
  opened.value = { key: Symbol(), view }
}

/** A dialog that is set aside is out of sight and keeps its state. */
export const Dialogs = ({ setAside = false }: { setAside?: boolean }) => {
  const dialog = opened.value
  return <SetAside.Provider value={setAside}>{dialog && <dialog.view key={dialog.key} />}</SetAside.Provider>
}

export const confirm = (question: { title: string; text: string; yes: string; no?: string }) =>
  new Promise<boolean>((resolve) => {
    const answer = (yes: boolean) => () => {
      closeDialog()
      resolve(yes)
    }
    openDialog(() => (
      <Dialog title={question.title} onClose={answer(false)}>
        <p class="muted">{question.text}</p>
        <div class="actions">
          <Button onClick={answer(false)}>{question.no ?? common().cancel}</Button>
          <Button look="danger" onClick={answer(true)}>
            {question.yes}
          </Button>
        </div>
      </Dialog>
    ))
  })
