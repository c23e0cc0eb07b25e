import type { ComponentChildren } from "preact"
import { useEffect, useRef, useState } from "preact/hooks"
import { codeOf } from "../backend/refusal.js"
import { actionsFor } from "../backend/remedies.js"
import { releaseGuard } from "../shell/route.js"
import { Button } from "./button.js"
import type { Draft } from "./draft.js"
import { DraftNotice } from "./draft-notice.js"
import { Failure } from "./notice.js"
import { common } from "./text.js"

interface Submission<Result> {
  /** Holds the typed text. Every form with text fields has one. */
  draft?: Draft | undefined
  onSubmit: () => Promise<Result>
  /**
   * For a form that stores its text, and then closes or leaves. It is not called if the user has typed on or gone
   * elsewhere meanwhile. Without it, the draft stays for the next use.
   */
  onSaved?: ((result: Result) => void) | undefined
}

const showProposal = (refusal: unknown) => {
  releaseGuard()
  return actionsFor(refusal)[0]?.run()
}

/** Sends a form, once at a time, and never over a change that the user has not seen. */
export const useSubmit = <Result,>({ draft, onSubmit, onSaved }: Submission<Result>) => {
  const [state, setState] = useState<{ busy?: boolean; failure?: unknown; typedOn?: boolean }>({})
  const shown = useRef(true)
  useEffect(
    () => () => {
      shown.current = false
    },
    [],
  )
  const contested = draft !== undefined && draft.contested.length > 0
  const send = async () => {
    if (state.busy || contested) return
    setState({ busy: true })
    try {
      const result = await (draft ? draft.send(onSubmit) : onSubmit())
      const typedOn = onSaved && draft && !draft.settle(draft.values)
      setState({ typedOn })
      if (shown.current && !typedOn) onSaved?.(result)
    } catch (failure) {
      // The proposal holds the text now, so the form is done with it.
      const isProposed = codeOf(failure) === "proposed" && (draft?.settle(draft.values) ?? true)
      setState({ failure })
      if (isProposed && shown.current) await showProposal(failure)
    }
  }
  // Where the cause of a refusal is the other text, the choice between the two says it better.
  useEffect(() => void (contested && state.failure !== undefined && setState({})), [contested, state.failure])
  return { ...state, contested, send, clear: () => setState(({ busy }) => ({ busy })) }
}

interface Props<Result> extends Submission<Result> {
  submit: string
  /** Another word than "Cancel", such as "Back". Only Cancel discards the draft. */
  cancel?: string
  onCancel?: (() => void) | undefined
  disabled?: boolean
  /** Stays in view beside the buttons. */
  note?: string
  children?: ComponentChildren
}

/** A refusal appears beside what was typed, which stays. */
export const Form = <Result,>({ submit, cancel, onCancel, disabled, note, children, ...submission }: Props<Result>) => {
  const { draft } = submission
  const { busy, failure, typedOn, contested, send } = useSubmit(submission)
  const leave = () => {
    if (cancel === undefined) draft?.discard()
    onCancel?.()
  }
  const onSubmit = (event: Event) => {
    event.preventDefault()
    void send()
  }
  return (
    <form class="stack" onSubmit={onSubmit}>
      {children}
      {draft && <DraftNotice draft={draft} />}
      {failure !== undefined && <Failure cause={failure} retry={send} />}
      {typedOn && <p role="status">{common().typedOn}</p>}
      <div class="actions">
        {note && (
          <p class="note muted small" role="status">
            {note}
          </p>
        )}
        {onCancel && <Button onClick={leave}>{cancel ?? common().cancel}</Button>}
        <Button type="submit" look="primary" disabled={disabled || contested} aria-busy={busy}>
          {submit}
        </Button>
      </div>
    </form>
  )
}
