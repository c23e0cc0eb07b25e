import type { ComponentChildren } from "preact"
import { useEffect, useRef } from "preact/hooks"
import { href, route } from "../shell/route.js"
import { Icon } from "./icon.js"
import { common } from "./text.js"

interface Props {
  title: string
  about?: string | undefined
  actions?: ComponentChildren
  children?: ComponentChildren
}

/** A screen of one column. */
export const Page = ({ title, about, actions, children }: Props) => (
  <div class="page">
    <div class="stack">
      <header class="page-head">
        <h1>{title}</h1>
        {actions}
        {about && <p>{about}</p>}
      </header>
      {children}
    </div>
  </div>
)

interface SplitProps extends Props {
  filters?: ComponentChildren
  /** What is chosen in the list. Where there is room for one pane only, it takes the list's place. */
  detail: ComponentChildren
  unchosen: ComponentChildren
  /** With nothing to choose from, the list has the whole screen. */
  isEmpty: boolean
}

/** A screen of a list and its chosen item. */
export const Split = ({ title, actions, filters, detail, unchosen, isEmpty, children }: SplitProps) => (
  <div class={`split ${isEmpty && !detail ? "bare" : ""}`}>
    <div class="master">
      <header class="stack">
        <div class="page-head">
          <h1>{title}</h1>
          {actions}
        </div>
        {!isEmpty && filters}
      </header>
      {children}
    </div>
    <div key={route.value.item} class={`page ${detail ? "detail" : "unchosen"}`}>
      <div class="stack">{detail || unchosen}</div>
    </div>
  </div>
)

export const DetailHead = ({ title, about, actions }: Props) => {
  const heading = useRef<HTMLHeadingElement>(null)
  useEffect(() => {
    // Where the list has given way to this, the link that was followed is gone.
    if (!document.querySelector(".master")?.checkVisibility()) heading.current?.focus()
  }, [])
  return (
    <header class="page-head">
      <a class="button quiet square back" href={href([route.value.section])} aria-label={common().back}>
        <Icon name="back" />
      </a>
      <h2 ref={heading} tabIndex={-1} class="grow">
        {title}
      </h2>
      {actions}
      {about && <p>{about}</p>}
    </header>
  )
}

interface ItemProps {
  to: string
  title: string
  aside?: string | undefined
  text: string
  /** A third line, for a list with taller rows. */
  note?: string | undefined
  off?: boolean
}

/** The link in a row of a list. */
export const ItemLink = ({ to, title, aside, text, note, off }: ItemProps) => (
  <a
    href={to}
    class={off ? "off" : undefined}
    aria-current={to === href([route.value.section, route.value.item ?? ""]) || undefined}
  >
    <span class="row">
      <strong class="clip">{title}</strong>
      {aside && <span class="muted small clip">{aside}</span>}
    </span>
    <span class="muted small clip">{text.slice(0, 200)}</span>
    {note && <span class="note clip">{note}</span>}
  </a>
)
