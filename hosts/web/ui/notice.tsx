import type { ComponentChildren } from "preact"
import { explain } from "../backend/refusal.js"
import { type Action, actionsFor } from "../backend/remedies.js"
import { Button } from "./button.js"
import { Icon, type IconName } from "./icon.js"
import { common } from "./text.js"

export const Notice = ({ tone, children }: { tone?: "warning" | "error"; children: ComponentChildren }) => (
  <div class={`notice ${tone ?? ""}`} role={tone === "error" ? "alert" : undefined}>
    <Icon name={tone ? "warning" : "info"} />
    <div class="stack tight grow">{children}</div>
  </div>
)

const Remedies = ({ actions }: { actions: ReadonlyArray<Action> }) =>
  actions.length > 0 && (
    <div class="row wrap">
      {actions.map(({ label, run }) => (
        <Button key={label} onClick={run}>
          {label}
        </Button>
      ))}
    </div>
  )

/** Why something failed, with a button for each remedy. Those that repeat the request need `retry`. */
export const Failure = ({ cause, retry }: { cause: unknown; retry?: () => Promise<unknown> }) => {
  const { text, particulars, details } = explain(cause)
  return (
    <Notice tone="error">
      <p>{particulars ? <strong>{text}</strong> : text}</p>
      {particulars && <p lang="en">{particulars}</p>}
      {details && (
        <ul lang="en">
          {details.map(({ subject, note }) => (
            <li key={subject + note}>
              <strong>{subject}</strong> {note}
            </li>
          ))}
        </ul>
      )}
      <Remedies actions={actionsFor(cause, retry)} />
    </Notice>
  )
}

export const Waiting = () => <p class="waiting">{common().loading}</p>

interface EmptyProps {
  icon: IconName
  title: string
  text: string
  children?: ComponentChildren
}

export const Empty = ({ icon, title, text, children }: EmptyProps) => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    <p>{text}</p>
    {children && <div class="row wrap">{children}</div>}
  </div>
)

export const NoMatch = () => <Empty icon="search" title={common().noMatch} text={common().noMatchHint} />
