import { useEffect, useMemo, useRef, useState } from "preact/hooks"
import { parseCommandLine, type SlashCommand } from "../../../core/conversation/commands/slash-command.js"
import { words as palette } from "../../web/palette/text.js"
import { SearchBox } from "../../web/ui/field.js"
import { matching } from "../../web/ui/matching.js"
import { common } from "../../web/ui/text.js"
import { openCommand } from "./run-command.js"

const MOST_SHOWN = 50

/** A command's whole name and more words is that command with arguments; anything else is a search. */
const find = (commands: ReadonlyArray<SlashCommand>, typed: string) => {
  const { command: first, rest } = parseCommandLine(typed)
  const named = rest && commands.find(({ command }) => command === first)
  if (named) return { found: [named], rest }
  const textsOf = ({ command, description }: SlashCommand) => [command.slice(1), description] as const
  return { found: matching(commands, `${first.slice(1)} ${rest}`, textsOf), rest: "" }
}

/** `/` goes to the search box, and the arrows move between it and the commands. */
const steer = (section: HTMLElement | null, event: KeyboardEvent) => {
  if (!section || event.isComposing || document.querySelector("dialog")) return
  const stops = [...section.querySelectorAll<HTMLElement>("input, button")]
  const at = stops.findIndex((stop) => stop.matches(":focus"))
  const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp")
  const next = event.key === "/" && at !== 0 ? stops[0] : step && at >= 0 ? stops[at + step] : undefined
  if (!next) return
  event.preventDefault()
  next.focus()
}

export const Commands = ({ commands }: { commands: ReadonlyArray<SlashCommand> }) => {
  const section = useRef<HTMLElement>(null)
  const [typed, setTyped] = useState("")
  const { found, rest } = useMemo(() => find(commands, typed), [commands, typed])
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => steer(section.current, event)
    addEventListener("keydown", onKey)
    return () => removeEventListener("keydown", onKey)
  }, [])
  const runFirst = (event: Event) => {
    event.preventDefault()
    if (found[0]) openCommand(found[0].command, rest)
  }
  return (
    <section ref={section} class="stack tight" aria-label={palette().title}>
      <h2>{palette().title}</h2>
      <form onSubmit={runFirst}>
        <SearchBox label={palette().find} value={typed} onInput={setTyped} />
      </form>
      <ul class="commands">
        {found.slice(0, MOST_SHOWN).map(({ command, description, origin }) => (
          <li key={command}>
            <button type="button" onClick={() => openCommand(command, rest)}>
              <span class="row">
                <strong class="clip grow">{command}</strong>
                {origin && <span class="badge">{origin}</span>}
              </span>
              <span class="muted small clip">{description.slice(0, 200)}</span>
            </button>
          </li>
        ))}
      </ul>
      <p class="muted small" role="status">
        {found.length === 0 && common().noMatch}
        {found.length > MOST_SHOWN && palette().more(found.length - MOST_SHOWN)}
      </p>
    </section>
  )
}
