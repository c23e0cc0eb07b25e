import { useState } from "preact/hooks"
import { template } from "../../../core/catalog/skill/template.js"
import { validTextOf } from "../../../core/kernel/text.js"
import type { Output } from "../backend/backend.js"
import { announce, call, change } from "../backend/library.js"
import { useRead } from "../backend/query.js"
import { go, href, releaseGuard } from "../shell/route.js"
import { words as skillWords } from "../skills/text.js"
import { Failure, Waiting } from "../ui/notice.js"
import { common } from "../ui/text.js"
import { EditorPane } from "./editor-pane.js"
import { words } from "./text.js"

/** A file that the skill does not have yet is empty. */
const readFile = async (name: string, wanted: string | undefined) => {
  const { digest, entry, files, kind, raw } = await call("show", { name })
  const path = wanted ?? entry
  const isEntry = path === entry
  const stored = async () => validTextOf((await call("showFile", { name, path })).bytes, { keepBom: true })
  const text = isEntry ? raw : files.some((file) => file.path === path) ? await stored() : ""
  if (text === undefined) throw new Error(skillWords().binary)
  // A byte order mark stays out of the editor, and goes back on saving.
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : ""
  return { digest, path, mark, text: text.slice(mark.length), isEntry, linted: isEntry && kind === "skill" }
}

const blank = { digest: undefined, path: "SKILL.md", mark: "", text: template("my-skill"), isEntry: true, linted: true }

/** Without a name, it makes a new skill. */
export const EditScreen = ({ name: opened, path }: { name: string | undefined; path: string | undefined }) => {
  // Saving may give the skill its name, or another, while the user types on.
  const [name, setName] = useState(opened)
  const { data: file, failure } = useRead(name ?? "", async () => (name ? readFile(name, path) : blank))
  if (!file) return failure ? <Failure cause={failure} /> : <Waiting />
  const save = async (text: string) => {
    const saved = await (name
      ? change("edit", { name, text: file.mark + text, path: file.path, digest: file.digest })
      : change("create", { text }))
    setName(saved.name)
    if (saved.changed) announce(common().saved(file.isEntry ? saved.name : file.path), saved)
    return saved
  }
  const leave = (saved: Output<"edit">) => {
    releaseGuard()
    go(href(["skills", saved.name], file.isEntry ? {} : { file: file.path }))
  }
  return (
    <EditorPane
      id={`skill ${opened ?? ""} ${file.path}`}
      title={name ?? words().newSkill}
      path={file.path}
      stored={file.text}
      linted={file.linted}
      trouble={failure}
      back={href(name ? ["skills", name] : ["skills"])}
      onSubmit={save}
      onSaved={leave}
    />
  )
}
