import { h, type TargetedClipboardEvent } from "preact"
import { useEffect, useId, useLayoutEffect, useMemo, useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { Answered, useQuery } from "../backend/query.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { Icon } from "../ui/icon.js"
import { matching } from "../ui/matching.js"
import { Notes } from "../ui/notes.js"
import { focusable } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { CommandForm } from "./command-form.js"
import { words } from "./text.js"

const MOST_SHOWN = 50

const Use = ({ line, rest }: { line: string; rest: string }) => {
  const answer = useQuery("commandShow", { line })
  return (
    <Dialog key={answer.data?.command} title={line} wide onClose={closeDialog}>
      <Answered to={answer}>
        {(command) => <CommandForm command={command} rest={rest} onBack={() => openPalette()} />}
      </Answered>
    </Dialog>
  )
}

/** `named` is the command that the first word names in full, once a space follows it. */
const readLine = (line: string, commands: Output<"commands">["commands"] = []) => {
  const [, first = "", gap, after = ""] = /^\s*\/?(\S*)(\s*)(.*)$/s.exec(line) ?? []
  const called = (key: "command" | "alias") => commands.find((one) => one[key] === `/${first}`)
  return { first, after, named: gap ? (called("command") ?? called("alias")) : undefined }
}

const Palette = () => {
  const id = useId()
  const [typed, setTyped] = useState("")
  const [active, setActive] = useState(0)
  // The library's own commands show at once; those of prompt servers join them when they answer.
  const local = useQuery("commands", { remote: false })
  const all = useQuery("commands", { remote: true })
  const commands = (all.data ?? local.data)?.commands

  const { first, after, named } = readLine(typed, commands)
  const found = useMemo(
    () =>
      named
        ? [named]
        : matching(commands ?? [], `${first} ${after}`, ({ command, alias, description }) => [
            (first.includes(":") && alias ? alias : command).slice(1),
            `${alias ?? ""} ${description}`,
          ]),
    [commands, typed],
  )
  const shown = found.slice(0, MOST_SHOWN)
  useLayoutEffect(() => setActive(0), [typed])
  useEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [active, typed])

  const choose = (command: Output<"commandShow"> | undefined) =>
    command && openPalette(command.command, named ? after : "")
  const onKey = (event: KeyboardEvent) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return
    event.preventDefault()
    if (event.key === "Enter") choose(shown[active])
    else setActive((active + (event.key === "ArrowDown" ? 1 : shown.length - 1)) % (shown.length || 1))
  }
  // The box holds one line, so arguments of several go straight to the command's form.
  const onPaste = (event: TargetedClipboardEvent<HTMLInputElement>) => {
    const { selectionStart, selectionEnd } = event.currentTarget
    const pasted = event.clipboardData?.getData("text") ?? ""
    const line = readLine(typed.slice(0, selectionStart ?? 0) + pasted + typed.slice(selectionEnd ?? 0), commands)
    if (!line.named || !line.after.trim().includes("\n")) return
    event.preventDefault()
    openPalette(line.named.command, line.after)
  }
  // The focus stays in the text box, which has the keys; an option needs only its click.
  const option = (command: Output<"commandShow">, index: number) =>
    h(
      "div",
      {
        key: command.command,
        id: `${id}-${index}`,
        role: "option",
        "aria-selected": index === active,
        onClick: () => choose(command),
      },
      <div class="row">
        <strong class="clip">{command.command}</strong>
        <span class="muted small clip grow">{command.argumentHint}</span>
        {command.origin && <span class="badge">{command.kind === "mcp-prompt" ? words().mcp : command.origin}</span>}
      </div>,
      <p class="muted small clip">{command.description}</p>,
    )

  return (
    <Dialog title={words().title} wide onClose={closeDialog}>
      <div class="search">
        <Icon name="search" />
        <input
          class="input"
          role="combobox"
          aria-label={words().find}
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown[active] && `${id}-${active}`}
          placeholder={words().find}
          autocomplete="off"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={onKey}
          onPaste={onPaste}
        />
      </div>
      <div id={id} class="options" role="listbox" aria-label={words().title} hidden={shown.length === 0} {...focusable}>
        {shown.map(option)}
      </div>
      <Answered to={local}>
        {() => shown.length === 0 && <p class="muted">{commands?.length ? common().noMatch : words().none}</p>}
      </Answered>
      {found.length > shown.length && <p class="muted small">{words().more(found.length - shown.length)}</p>}
      <Notes title={words().unanswered} tone="warning" notes={all.data?.warnings.map(({ message }) => message) ?? []} />
    </Dialog>
  )
}

/** With a command, goes straight to its form. */
export const openPalette = (line?: string, rest = "") =>
  openDialog(() => (line ? <Use line={line} rest={rest} /> : <Palette />))
