import { signal } from "@preact/signals"
import { useEffect } from "preact/hooks"
import type { Step } from "../../../core/kernel/progress.js"
import type { Backups } from "../backend/backend.js"
import { isServed, withBackups } from "../backend/library.js"
import { useRead } from "../backend/query.js"
import { codeOf } from "../backend/refusal.js"
import { toastFailure } from "../backend/remedies.js"
import { formatSize } from "../text/format.js"
import { Button } from "../ui/button.js"
import { download } from "../ui/download.js"
import { FileButton } from "../ui/file-button.js"
import { Failure, Notice } from "../ui/notice.js"
import { common } from "../ui/text.js"
import { toast } from "../ui/toast.js"
import { words } from "./text.js"

type State =
  | { readonly is: "idle" }
  | { readonly is: "working"; readonly label: string; readonly percent?: number | undefined }
  | { readonly is: "asking"; readonly file?: File }
  | { readonly is: "done"; readonly text: string }
  | { readonly is: "failed"; readonly cause: unknown }

/** Outside the component, since the work goes on if its dialog is closed. */
const state = signal<State>({ is: "idle" })
let isShown = false
const set = (next: State) => {
  state.value = next
}

const report = ({ label, percent }: Step) => set({ is: "working", label: words().step(label), percent })

const perform = async (label: string, work: (backups: Backups) => Promise<State>) => {
  set({ is: "working", label })
  const end = await withBackups(work).catch((cause): State => ({ is: "failed", cause }))
  set(end)
  if (isShown) return
  if (end.is === "done") toast({ text: end.text })
  if (end.is === "failed") toastFailure(end.cause)
}

const save = () =>
  perform(words().saving(formatSize(0)), async (backups) => {
    const parts: Array<Uint8Array<ArrayBuffer>> = []
    let size = 0
    await backups.save((bytes) => {
      parts.push(bytes.slice())
      size += bytes.length
      set({ is: "working", label: words().saving(formatSize(size)) })
    })
    download(`skillbook-${new Date().toISOString().slice(0, 10)}.backup`, new Blob(parts))
    return { is: "done", text: words().saved(formatSize(size)) }
  })

const restore = (file: File) =>
  perform(common().loading, (backups) =>
    backups.restore(file, report).then(
      (): State => ({ is: "done", text: words().restored }),
      (cause) => {
        if (codeOf(cause) !== "not-empty") throw cause
        if (!backups.erase) throw new Error(words().serverInUse)
        return { is: "asking", file }
      },
    ),
  )

const erase = (file: File | undefined) =>
  perform(common().loading, async (backups) => {
    await backups.erase?.(file && { file, report })
    if (file) await backups.restore(file, report)
    return { is: "done", text: file ? words().restored : words().emptied }
  })

const Status = () => {
  const now = state.value
  switch (now.is) {
    case "idle":
      return null
    case "working":
      return (
        <label class="muted small">
          {now.label}
          <progress key={now.percent === undefined} max={100} value={now.percent} />
        </label>
      )
    case "asking":
      return (
        <Notice tone="warning">
          <p role="alert">{now.file ? words().replaces(now.file.name) : words().erases}</p>
          <div class="row wrap">
            <Button onClick={() => set({ is: "idle" })}>{common().cancel}</Button>
            <Button look="danger" onClick={() => erase(now.file)}>
              {now.file ? words().replace : words().erase}
            </Button>
          </div>
        </Notice>
      )
    case "done":
      return <Notice>{now.text}</Notice>
    case "failed":
      return <Failure cause={now.cause} />
  }
}

const Persistence = () => {
  const { data: kept } = useRead("", async () => (await navigator.storage?.persisted()) ?? false)
  return kept !== undefined && <p class="muted">{kept ? words().kept : words().notKept}</p>
}

export const BackupControls = () => {
  useEffect(() => {
    isShown = true
    return () => {
      isShown = false
      if (state.peek().is !== "working") set({ is: "idle" })
    }
  }, [])
  return (
    <>
      {!isServed() && <Persistence />}
      {state.value.is !== "working" && (
        <div class="row wrap">
          <Button icon="download" onClick={save}>
            {words().backup}
          </Button>
          <FileButton accept="" onFile={restore}>
            {words().restore}
          </FileButton>
          {!isServed() && (
            <Button icon="trash" onClick={() => set({ is: "asking" })}>
              {words().empty}
            </Button>
          )}
        </div>
      )}
      <Status />
    </>
  )
}
