import { useId, useRef, useState } from "preact/hooks"
import { openPalette } from "../palette/palette.js"
import { openDialog } from "../ui/dialog.js"
import { Icon } from "../ui/icon.js"
import { useOffered } from "./offered.js"
import { currentPlace, placeGroups } from "./places.js"
import { href } from "./route.js"
import { Settings } from "./settings.js"
import { words } from "./text.js"

const Count = ({ of }: { of: boolean | number | undefined }) =>
  typeof of === "number" && of > 0 && <span class="badge accent count">{of}</span>

/** A sidebar. In a narrow window it is a bar, whose Menu button unfolds the places. */
export const Navigation = ({ onSkip }: { onSkip: () => void }) => {
  const [unfolded, setUnfolded] = useState(false)
  const toggle = useRef<HTMLButtonElement>(null)
  const id = useId()
  const fold = () => {
    setUnfolded(false)
    if (unfolded) toggle.current?.focus()
  }
  const onKeyDown = (event: KeyboardEvent) => event.key === "Escape" && fold()
  const [current, offered] = [currentPlace().section, useOffered()]
  return (
    <header class={`sidebar ${unfolded ? "unfolded" : ""}`}>
      <button type="button" class="button skip" onClick={onSkip}>
        {words().skip}
      </button>
      <div class="brand row">
        <img src={new URL("../icon.svg", import.meta.url).href} alt="" width={24} height={24} />
        Skillbook
      </div>
      <button type="button" class="place" aria-keyshortcuts="/" onClick={() => openPalette()}>
        <Icon name="slash" />
        <span class="grow">{words().commands}</span>
        <kbd>/</kbd>
      </button>
      <button
        ref={toggle}
        type="button"
        class="place menu"
        aria-expanded={unfolded}
        aria-controls={id}
        onClick={() => setUnfolded(!unfolded)}
        onKeyDown={onKeyDown}
      >
        <Icon name={unfolded ? "close" : "menu"} />
        {words().menu}
      </button>
      <nav id={id} aria-label={words().places} onKeyDown={onKeyDown}>
        {placeGroups.map((group, index) => (
          <div key={index} class="group">
            {group
              .filter(({ section }) => offered[section] !== false)
              .map(({ section, icon }) => (
                <a
                  key={section}
                  class="place"
                  href={href([section])}
                  aria-current={section === current ? "page" : undefined}
                  onClick={fold}
                >
                  <Icon name={icon} />
                  {words()[section]}
                  <Count of={offered[section]} />
                </a>
              ))}
          </div>
        ))}
        <div class="group">
          <button
            type="button"
            class="place"
            onClick={() => {
              fold()
              openDialog(Settings)
            }}
          >
            <Icon name="settings" />
            {words().settings}
          </button>
        </div>
      </nav>
    </header>
  )
}
