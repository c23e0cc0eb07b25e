import { useEffect, useState } from "preact/hooks"
import { toastFailure } from "../backend/remedies.js"

interface Props {
  label: string
  on: boolean
  disabled?: boolean
  /** Gives false if it made no change and has said why itself. */
  onChange: (on: boolean) => Promise<unknown>
}

/** Moves at once, and back again if the change is refused. */
export const Switch = ({ label, on, disabled, onChange }: Props) => {
  const [wanted, setWanted] = useState<boolean>()
  useEffect(() => setWanted(undefined), [on])
  const shown = wanted ?? on
  const flip = () => {
    setWanted(!shown)
    onChange(!shown).then(
      (done) => done === false && setWanted(undefined),
      (cause) => {
        setWanted(undefined)
        toastFailure(cause)
      },
    )
  }
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-checked={shown}
      aria-label={label}
      disabled={disabled}
      onClick={flip}
    />
  )
}
