import type { ButtonHTMLAttributes } from "preact"
import { useState } from "preact/hooks"
import { toastFailure } from "../backend/remedies.js"
import { Icon, type IconName } from "./icon.js"
import { common } from "./text.js"

interface Props extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon" | "onClick"> {
  look?: "primary" | "danger" | "quiet"
  icon?: IconName
  /** Names a button that shows only its icon. */
  label?: string
  /** Not called again while its promise is pending; a rejection is shown to the user. */
  onClick?: () => unknown
}

export const Button = ({ look, icon, label, onClick, children, ...rest }: Props) => {
  const [busy, setBusy] = useState(false)
  const click = async () => {
    const work = busy ? undefined : onClick?.()
    if (!(work instanceof Promise)) return
    setBusy(true)
    await work.catch((cause) => toastFailure(cause, click))
    setBusy(false)
  }
  return (
    <button
      type="button"
      class={`button ${look ?? ""} ${label ? "square" : ""}`}
      aria-label={label}
      aria-busy={busy}
      title={label}
      onClick={click}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}

interface CopyProps {
  text: string
  look?: "primary"
  onCopied?: () => void
  children?: string
}

export const CopyButton = ({ text, look, onCopied, children }: CopyProps) => {
  const [copied, setCopied] = useState<string>()
  const copy = () =>
    navigator.clipboard
      .writeText(text)
      .then(() => setCopied(text))
      .then(onCopied)
  const labels = [children ?? common().copy, common().copied]
  const [shown, other] = copied === text ? labels.toReversed() : labels
  return (
    <Button look={look} icon={copied === text ? "check" : "copy"} onClick={copy} onBlur={() => setCopied(undefined)}>
      <span class="steady" data-other={other} aria-live="polite">
        {shown}
      </span>
    </Button>
  )
}
