import { useEffect, useRef, useState } from "preact/hooks"
import { isServed } from "../backend/library.js"
import { factWords } from "../backend/refusal-text.js"
import { reachable, token } from "../backend/session.js"
import { DropTarget } from "../import/drop-target.js"
import { openPalette } from "../palette/palette.js"
import { Dialogs } from "../ui/dialog.js"
import { Notice } from "../ui/notice.js"
import { Toasts } from "../ui/toast.js"
import { Navigation } from "./navigation.js"
import { currentPlace } from "./places.js"
import { route } from "./route.js"
import { SignIn } from "./sign-in.js"
import { words } from "./text.js"

const paletteKey = (event: KeyboardEvent) => {
  const [target] = event.composedPath()
  const typing =
    target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"))
  const held = event.ctrlKey || event.metaKey
  const asked = held ? event.key === "k" : event.key === "/" && !typing
  if (!asked || event.defaultPrevented || document.querySelector("dialog")) return
  event.preventDefault()
  openPalette()
}

const Shell = () => {
  const main = useRef<HTMLElement>(null)
  const current = currentPlace()
  const title = [route.value.item, words()[current.section], "Skillbook"].filter(Boolean).join(" · ")
  useEffect(() => {
    document.title = title
  }, [title])
  useEffect(() => {
    addEventListener("keydown", paletteKey)
    return () => removeEventListener("keydown", paletteKey)
  }, [])
  return (
    <div class="app">
      <Navigation onSkip={() => main.current?.focus()} />
      <main ref={main} tabIndex={-1}>
        {!reachable.value && <Notice tone="error">{factWords().unreachable}</Notice>}
        <current.Screen />
      </main>
      <DropTarget />
    </div>
  )
}

export const App = () => {
  const signedIn = !isServed() || token.value !== undefined
  // Once shown, the app stays behind a later sign-in, so that an expired token loses no unsaved text.
  const [entered, setEntered] = useState(signedIn)
  if (signedIn && !entered) setEntered(true)
  return (
    <>
      <div hidden={!signedIn}>{entered && <Shell />}</div>
      <Dialogs setAside={!signedIn} />
      {!signedIn && <SignIn />}
      <Toasts />
    </>
  )
}
