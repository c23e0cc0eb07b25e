import type { ComponentChildren } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"

const overscan = 8

interface Props<Item> {
  label: string
  items: ReadonlyArray<Item>
  keyOf: (item: Item) => string
  rowHeight?: number | undefined
  /** Stays above the rows, and scrolls sideways with them. */
  head?: ComponentChildren
  /** The list returns to its top when this changes. */
  resetOn?: unknown
  /** Is brought into view when it becomes the chosen one, as after a link or an import. */
  isChosen?: (item: Item) => boolean
  children: (item: Item) => ComponentChildren
}

/** Draws only the rows in view. The arrow keys, Home and End move between the rows' links. */
export const VirtualList = <Item,>(props: Props<Item>) => {
  const { label, items, keyOf, rowHeight = 60, head, resetOn, isChosen, children } = props
  const viewport = useRef<HTMLDivElement>(null)
  const wanted = useRef<number>()
  const [top, setTop] = useState(0)
  const count = Math.ceil(screen.height / rowHeight) + 2 * overscan
  const first = Math.max(0, Math.min(top - overscan, items.length - count))

  const focusWanted = () => {
    const link = viewport.current?.querySelector<HTMLElement>(`[aria-posinset="${wanted.current}"] a`)
    if (!link) return false
    wanted.current = undefined
    link.focus()
    return true
  }
  useLayoutEffect(() => void focusWanted())
  useLayoutEffect(() => viewport.current?.scrollTo(0, 0), [resetOn])

  const chosen = isChosen && items.find(isChosen)
  useLayoutEffect(() => {
    const list = viewport.current
    if (!list || !chosen) return
    const offset = items.indexOf(chosen) * rowHeight - list.scrollTop
    if (offset < -rowHeight || offset > list.clientHeight) list.scrollBy(0, offset - list.clientHeight / 3)
  }, [chosen && keyOf(chosen)])

  const move = (event: KeyboardEvent, from: number) => {
    const to = new Map([
      ["ArrowDown", from + 1],
      ["ArrowUp", from - 1],
      ["Home", 1],
      ["End", items.length],
    ]).get(event.key)
    if (!to || to > items.length) return
    event.preventDefault()
    wanted.current = to
    if (!focusWanted()) viewport.current?.scrollTo(0, (to - 1) * rowHeight)
  }

  return (
    <div
      ref={viewport}
      class="list"
      onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      {head}
      <ul aria-label={label} style={{ height: items.length * rowHeight, paddingTop: first * rowHeight }}>
        {items.slice(first, first + count).map((item, index) => (
          <li
            key={keyOf(item)}
            style={{ height: rowHeight }}
            aria-setsize={items.length}
            aria-posinset={first + index + 1}
            onKeyDown={(event) => move(event, first + index + 1)}
          >
            {children(item)}
          </li>
        ))}
      </ul>
    </div>
  )
}
