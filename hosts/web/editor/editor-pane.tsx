import { createPatch } from "diff"
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks"
import { bodyOf } from "../../../core/catalog/skill/read/body.js"
import { lintSkill } from "../../../core/catalog/skill/read/lint.js"
import type { Problem } from "../../../core/catalog/skill/read/problem.js"
import { go, guardLeaving } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { confirm } from "../ui/dialog.js"
import { Icon } from "../ui/icon.js"
import { Failure, Notice } from "../ui/notice.js"
import { focusable, Plain } from "../ui/plain.js"
import { useSettled } from "../ui/settled.js"
import { common } from "../ui/text.js"
import { Diff } from "../views/diff.js"
import { Markdown } from "../views/markdown.js"
import { CodeEditor } from "./code-editor.js"
import { words } from "./text.js"

interface Props {
  title: string
  path: string
  /** The text in the library now, which others may change during the edit. */
  stored: string
  linted: boolean
  trouble?: unknown
  back: string
  onSave: (text: string) => Promise<unknown>
}

const mayLeave = () =>
  confirm({ title: words().leaveTitle, text: words().leaveText, yes: words().discard, no: words().stay })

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

export const EditorPane = ({ title, path, stored, linted, trouble, back, onSave }: Props) => {
  // `base` is the stored text that the user has seen; each `start` is a fresh editor.
  const [{ base, text, start }, setDraft] = useState({ base: stored, text: stored, start: 0 })
  const [failure, setFailure] = useState<unknown>()
  const [previewing, setPreviewing] = useState(false)
  const dirty = text !== base
  const contested = dirty && stored !== base && stored !== text
  const takeStored = () => setDraft({ base: stored, text: stored, start: start + 1 })
  useEffect(() => void (!dirty && stored !== base && takeStored()), [stored, dirty])
  useLayoutEffect(() => (dirty ? guardLeaving(mayLeave) : undefined), [dirty])

  const settled = useSettled(text)
  const problems = useMemo(() => (linted ? lintSkill(new TextEncoder().encode(settled), { path }) : []), [settled])
  const preview = useMemo(
    () => (/\.md$/i.test(path) ? <Markdown text={bodyOf(settled)} /> : <Plain text={settled} />),
    [settled],
  )
  const patch = useMemo(() => contested && createPatch(path, base, stored, "", "", { context: 1 }), [contested, stored])

  const save = async () => {
    if (!contested) await onSave(text).catch(setFailure)
  }
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      void save()
    }
    addEventListener("keydown", onKey)
    return () => removeEventListener("keydown", onKey)
  })
  const write = (next: string) => {
    setDraft((draft) => ({ ...draft, text: next }))
    setFailure(undefined)
  }
  const keepMine = () => {
    setDraft({ base: stored, text, start })
    setFailure(undefined)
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
          <Button look="primary" disabled={contested} aria-keyshortcuts="Control+S Meta+S" onClick={save}>
            {common().save}
          </Button>
        </div>
      </header>
      {patch ? (
        <Notice tone="warning">
          <strong role="alert">{words().changed}</strong>
          <Diff title={path} note={words().theirChange} patch={patch} />
          <div class="row wrap">
            <Button onClick={keepMine}>{words().keepMine}</Button>
            <Button onClick={takeStored}>{words().takeTheirs}</Button>
          </div>
        </Notice>
      ) : (
        (failure ?? trouble) !== undefined && <Failure cause={failure ?? trouble} />
      )}
      <div class={`panes ${previewing ? "previewing" : ""}`}>
        <CodeEditor key={start} label={words().text(path)} initial={text} marks={problems} onChange={write} />
        <section class="preview card" aria-label={words().preview} {...focusable}>
          {preview}
        </section>
      </div>
      {linted && <Problems problems={problems} />}
    </div>
  )
}
