import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import { Button } from "./button.js"
import { common } from "./text.js"

const PAGE = 20

interface Props<Item> {
  items: ReadonlyArray<Item>
  children: (shown: ReadonlyArray<Item>) => ComponentChildren
}

/** A long list, a page at a time. The button says how much has not been seen. */
export const Paged = <Item,>({ items, children }: Props<Item>) => {
  const [limit, setLimit] = useState(PAGE)
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <Button onClick={() => setLimit(limit * 3)}>{common().showRest(items.length - limit)}</Button>
      )}
    </>
  )
}
