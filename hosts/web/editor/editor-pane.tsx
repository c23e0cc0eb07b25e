import { useLayoutEffect, useMemo, useState } from "preact/hooks"
import { bodyOf } from "../../../core/catalog/skill/read/body.js"
import { lintSkill } from "../../../core/catalog/skill/read/lint.js"
import type { Problem } from "../../../core/catalog/skill/read/problem.js"
import { go, guardLeaving } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { confirm } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { DraftNotice } from "../ui/draft-notice.js"
import { useSubmit } from "../ui/form.js"
import { Icon } from "../ui/icon.js"
import { Failure, Notice } from "../ui/notice.js"
import { focusable, Plain } from "../ui/plain.js"
import { useSettled } from "../ui/settled.js"
import { common } from "../ui/text.js"
import { Markdown } from "../views/markdown.js"
import { CodeEditor } from "./code-editor.js"
import { words } from "./text.js"

interface Props<Saved> {
  /** Names the draft. */
  id: string
  title: string
  path: string
  /** The text in the library now, which others may change during the edit. */
  stored: string
  linted: boolean
  trouble?: unknown
  back: string
  onSubmit: (text: string) => Promise<Saved>
  onSaved: (saved: Saved) => void
}

const Problems = ({ problems }: { problems: ReadonlyArray<Problem> }) => (
  <section class="problems stack tight" aria-label={words().problems} aria-live="polite">
    {problems.length === 0 && (
      <p class="row muted small">
        <Icon name="check" /> {words().fine}
      </p>
    )}
    {problems.map(({ severity, line, message }) => (
      <Notice key={`${line}${message}`} tone={severity}>
        <p>
          <strong>{words().line(line)}</strong> {message}
        </p>
      </Notice>
    ))}
  </section>
)

export const EditorPane = <Saved,>({
  id,
  title,
  path,
  stored,
  linted,
  trouble,
  back,
  onSubmit,
  onSaved,
}: Props<Saved>) => {
  const draft = useDraft(id, { text: stored })
  const {
    dirty,
    values: { text },
  } = draft
  const { busy, failure, contested, send, clear } = useSubmit({ draft, onSubmit: () => onSubmit(text), onSaved })
  const [previewing, setPreviewing] = useState(false)
  const mayLeave = async () => {
    const leaves = await confirm({
      title: words().leaveTitle,
      text: words().leaveText,
      yes: words().discard,
      no: words().stay,
    })
    if (leaves) draft.discard()
    return leaves
  }
  useLayoutEffect(() => (dirty ? guardLeaving(mayLeave) : undefined), [dirty])

  const settled = useSettled(text)
  const problems = useMemo(() => (linted ? lintSkill(new TextEncoder().encode(settled), { path }) : []), [settled])
  const preview = useMemo(
    () => (/\.md$/i.test(path) ? <Markdown text={bodyOf(settled)} /> : <Plain text={settled} />),
    [settled],
  )

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      void send()
    }
    addEventListener("keydown", onKey)
    return () => removeEventListener("keydown", onKey)
  })
  const write = (next: string) => {
    draft.set("text", next)
    if (failure !== undefined) clear()
  }

  return (
    <div class="workbench">
      <header class="page-head">
        <h1 class="row wrap">
          {title} <span class="badge">{path}</span>
          {dirty && <span class="badge warning">{words().unsaved}</span>}
        </h1>
        <div class="row">
          <button type="button" class="button preview-toggle" onClick={() => setPreviewing(!previewing)}>
            {previewing ? common().edit : words().preview}
          </button>
          <Button onClick={() => go(back)}>{common().cancel}</Button>
          <Button
            look="primary"
            disabled={contested}
            aria-keyshortcuts="Control+S Meta+S"
            aria-busy={busy}
            onClick={send}
          >
            {common().save}
          </Button>
        </div>
      </header>
      <DraftNotice draft={draft} />
      {!contested && (failure ?? trouble) !== undefined && <Failure cause={failure ?? trouble} />}
      <div class={`panes ${previewing ? "previewing" : ""}`}>
        <CodeEditor label={words().text(path)} text={text} marks={problems} onChange={write} />
        <section class="preview card" aria-label={words().preview} {...focusable}>
          {preview}
        </section>
      </div>
      {linted && <Problems problems={problems} />}
    </div>
  )
}
