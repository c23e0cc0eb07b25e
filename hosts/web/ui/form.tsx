import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import { Button } from "./button.js"
import { Failure } from "./notice.js"
import { common } from "./text.js"

interface Props {
  submit: string
  onSubmit: () => Promise<unknown>
  cancel?: string
  onCancel?: (() => void) | undefined
  disabled?: boolean
  children?: ComponentChildren
}

/** A refusal appears beside what was typed, which stays. */
export const Form = ({ submit, onSubmit, cancel, onCancel, disabled, children }: Props) => {
  const [state, setState] = useState<{ busy?: boolean; failure?: unknown }>({})
  const send = async (event?: Event) => {
    event?.preventDefault()
    if (state.busy) return
    setState({ busy: true })
    try {
      await onSubmit()
      setState({})
    } catch (failure) {
      setState({ failure })
    }
  }
  return (
    <form class="stack" onSubmit={send}>
      {children}
      {state.failure !== undefined && <Failure cause={state.failure} retry={send} />}
      <div class="actions">
        {onCancel && <Button onClick={onCancel}>{cancel ?? common().cancel}</Button>}
        <Button type="submit" look="primary" disabled={disabled} aria-busy={state.busy}>
          {submit}
        </Button>
      </div>
    </form>
  )
}
