import { useEffect, useRef, useState } from "preact/hooks"
import { isServed } from "../backend/library.js"
import { reachable, token } from "../backend/session.js"
import { words as backendWords } from "../backend/text.js"
import { History } from "../history/history.js"
import { DropTarget } from "../import/drop-target.js"
import { openPalette } from "../palette/palette.js"
import { Plugins } from "../plugins/plugins.js"
import { Presets } from "../plugins/presets.js"
import { Sites } from "../sites/sites.js"
import { Skills } from "../skills/skills.js"
import { Threads } from "../threads/threads.js"
import { Dialogs, openDialog } from "../ui/dialog.js"
import { Icon } from "../ui/icon.js"
import { lazy } from "../ui/lazy.js"
import { Notice } from "../ui/notice.js"
import { Toasts } from "../ui/toast.js"
import { href, route } from "./route.js"
import { Settings } from "./settings.js"
import { SignIn } from "./sign-in.js"
import { words } from "./text.js"

const places = [
  { section: "skills", icon: "book", Screen: Skills },
  { section: "plugins", icon: "plugin", Screen: Plugins },
  { section: "presets", icon: "preset", Screen: Presets },
  { section: "sites", icon: "globe", Screen: Sites },
  { section: "run", icon: "play", Screen: lazy(() => import("../run/run.js").then((module) => module.Run)) },
  { section: "history", icon: "history", Screen: History },
  { section: "threads", icon: "thread", Screen: Threads },
  { section: "usage", icon: "chart", Screen: lazy(() => import("../threads/usage.js").then((module) => module.Usage)) },
] as const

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
  const current = places.find(({ section }) => section === route.value.section) ?? places[0]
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
      <header class="sidebar">
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          {words().skip}
        </button>
        <div class="brand row">
          <img src={new URL("../icon.svg", import.meta.url).href} alt="" width={24} height={24} />
          Skillbook
        </div>
        <button
          type="button"
          class="place"
          title={words().commands}
          aria-keyshortcuts="/"
          onClick={() => openPalette()}
        >
          <Icon name="slash" />
          <span class="grow">{words().commands}</span>
          <kbd>/</kbd>
        </button>
        <nav aria-label={words().places}>
          {places.map(({ section, icon }) => (
            <a
              key={section}
              class={`place ${section === "history" ? "starts-group" : ""}`}
              href={href([section])}
              title={words()[section]}
              aria-current={section === current.section ? "page" : undefined}
            >
              <Icon name={icon} />
              {words()[section]}
            </a>
          ))}
        </nav>
        <button type="button" class="place" title={words().settings} onClick={() => openDialog(Settings)}>
          <Icon name="settings" />
          {words().settings}
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        {!reachable.value && <Notice tone="error">{backendWords().unreachable}</Notice>}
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
