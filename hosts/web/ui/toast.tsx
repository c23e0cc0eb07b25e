import { signal } from "@preact/signals"
import { type Explanation, explain } from "../backend/refusal.js"
import { Icon } from "./icon.js"
import { common } from "./text.js"

interface Message extends Explanation {
  readonly failed?: boolean
  readonly action?: { readonly label: string; readonly run: () => Promise<unknown> } | undefined
}

const shown = signal<Message | undefined>(undefined)

const dismiss = () => {
  shown.value = undefined
}

/** Says what was just done. A failure stays until it is dismissed. */
export const toast = (message: Message) => {
  shown.value = message
  if (!message.failed) setTimeout(() => shown.value === message && dismiss(), message.action ? 10_000 : 4000)
}

export const reportFailure = (cause: unknown) => toast({ ...explain(cause), failed: true })

export const Toasts = () => {
  const message = shown.value
  const act = () => {
    dismiss()
    message?.action?.run().catch(reportFailure)
  }
  return (
    <div role="status">
      {message && (
        <div class={`toast row ${message.failed ? "error" : ""}`}>
          <Icon name={message.failed ? "warning" : "check"} />
          <div class="grow">
            <p>{message.text}</p>
            {message.particulars && (
              <p class="muted small" lang="en">
                {message.particulars}
              </p>
            )}
          </div>
          {message.action && (
            <button type="button" class="button" onClick={act}>
              {message.action.label}
            </button>
          )}
          <button type="button" class="button quiet square" aria-label={common().close} onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  )
}
