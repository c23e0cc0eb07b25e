import type { ComponentChildren } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import type { Variable } from "../../../core/catalog/skill/card.js"
import type { Output } from "../backend/backend.js"
import { call } from "../backend/library.js"
import { defaultsOf, requireValid, VariableFields } from "../forms/variable-fields.js"
import { Button, CopyButton } from "../ui/button.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Plain } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

interface Props {
  command: Output<"commandShow">
  /** What was typed after the command. */
  rest?: string
  /** Gives what the host knows when the command runs, such as PAGE_URL, PAGE_TITLE and SELECTION. */
  supply?: () => Promise<Record<string, string>>
  /** Goes before the command's text, as the site instructions of the current page do. */
  preface?: string | undefined
  onBack: () => void
  /** Shown after the fields. */
  children?: ComponentChildren
}

/** The field for the text after the command. No variable has this key. */
const REST = ""

/** Asked for where the host has no page to take them from. */
const PAGE_VARIABLES = ["PAGE_URL", "PAGE_TITLE", "SELECTION"] as const

const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10)

/** Asks for a command's variables, then shows the prompt that it composes. */
export const CommandForm = ({ command, rest: typed = "", supply, preface, onBack, children }: Props) => {
  const pageFields = supply ? [] : PAGE_VARIABLES.filter((key) => command.hostVariables?.includes(key))
  const asked = [
    ...command.variables,
    ...pageFields.map((key): Variable => ({ key, label: words().page[key], type: "text", required: false })),
  ]
  const draft = useDraft<Record<string, string>>(`command ${command.command} ${typed}`, {
    ...defaultsOf(asked),
    [REST]: typed,
  })
  const { [REST]: rest = "", ...values } = draft.values
  const [blocks, setBlocks] = useState<Output<"command">["blocks"]>()
  // Values whose prompt was copied have been used, and must not slip into the next one.
  const used = useRef<typeof draft.values>({})
  useLayoutEffect(() => () => void draft.settle(used.current), [])
  const markUsed = () => {
    used.current = draft.values
  }
  const isRemote = command.kind === "mcp-prompt"

  const compose = async () => {
    requireValid(asked, values)
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""))
    const blanks = Object.fromEntries(pageFields.map((key) => [key, ""]))
    // Another server gets only what the user typed for it.
    const variables = isRemote ? given : { CURRENT_DATE: today(), ...blanks, ...(await supply?.()), ...given }
    setBlocks((await call("command", { line: `${command.command} ${rest}`.trim(), variables })).blocks)
  }

  if (blocks) {
    const text = [preface, ...blocks.map((block) => block.text)].filter(Boolean).join("\n\n")
    return (
      <div class="stack">
        <div class="row wrap">
          <span class="badge">{common().characters(text.length)}</span>
          {blocks.some(({ trust }) => trust === "untrusted") && <span class="badge warning">{words().untrusted}</span>}
        </div>
        <Plain text={text} />
        <div class="actions" ref={(actions) => actions?.querySelector<HTMLElement>(".primary")?.focus()}>
          <Button onClick={() => setBlocks(undefined)}>{words().change}</Button>
          <CopyButton look="primary" text={text} onCopied={markUsed}>
            {words().copy}
          </CopyButton>
        </div>
      </div>
    )
  }
  return (
    <Form submit={words().compose} draft={draft} onSubmit={compose} cancel={common().back} onCancel={onBack}>
      <p class="muted">{command.description}</p>
      <VariableFields variables={asked} draft={draft} />
      {(!isRemote || typed) && (
        <TextField
          label={words().rest}
          optional
          grows
          placeholder={command.argumentHint}
          value={rest}
          onInput={(text) => draft.set(REST, text)}
        />
      )}
      {children}
    </Form>
  )
}
