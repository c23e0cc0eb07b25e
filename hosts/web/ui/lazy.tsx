import { signal } from "@preact/signals"
import type { FunctionComponent } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"
import { Button } from "./button.js"
import { Notice, Waiting } from "./notice.js"
import { common } from "./text.js"

/** Reloading while the site is down would leave the browser's error page. Drafts outlive a reload. */
const reloadIfReachable = () =>
  fetch(location.href, { cache: "no-store" }).then(
    ({ ok }) => ok && location.reload(),
    () => {},
  )

/** A component whose code is fetched when it is first shown, and again if that failed. */
export const lazy = <Props extends object>(load: () => Promise<FunctionComponent<Props>>) => {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined)
  let failedBefore = false
  return (props: Props) => {
    const [failed, setFailed] = useState(false)
    const attempt = async () => {
      const isRetry = failedBefore
      try {
        loaded.value = await load()
      } catch {
        failedBefore = true
        // Chromium remembers a failed import for the life of the page, and an upgrade renames the files.
        if (isRetry) await reloadIfReachable()
        setFailed(true)
      }
    }
    useLayoutEffect(() => void (loaded.peek() ?? attempt()), [])
    const Loaded = loaded.value
    if (Loaded) return <Loaded {...props} />
    if (!failed) return <Waiting />
    return (
      <Notice tone="error">
        <p>{common().notLoaded}</p>
        <div>
          <Button onClick={attempt}>{common().tryAgain}</Button>
        </div>
      </Notice>
    )
  }
}
