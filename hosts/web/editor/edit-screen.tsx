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

const finish = (saved: Output<"edit">, file?: string) => {
  const { name, changed } = saved
  releaseGuard()
  go(href(["skills", name], file ? { file } : {}))
  if (changed) announce(common().saved(file ?? name), saved)
}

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

const Existing = ({ name, path }: { name: string; path: string | undefined }) => {
  const { data: file, failure } = useRead(name, () => readFile(name, path))
  if (!file) return failure ? <Failure cause={failure} /> : <Waiting />
  const save = async (text: string) =>
    finish(
      await change("edit", { name, text: file.mark + text, path: file.path, digest: file.digest }),
      file.isEntry ? undefined : file.path,
    )
  return (
    <EditorPane
      title={name}
      path={file.path}
      stored={file.text}
      linted={file.linted}
      trouble={failure}
      back={href(["skills", name])}
      onSave={save}
    />
  )
}

/** Without a name, it makes a new skill. */
export const EditScreen = ({ name, path }: { name: string | undefined; path: string | undefined }) =>
  name ? (
    <Existing name={name} path={path} />
  ) : (
    <EditorPane
      title={words().newSkill}
      path="SKILL.md"
      stored={template("my-skill")}
      linted
      back={href(["skills"])}
      onSave={async (text) => finish(await change("create", { text }))}
    />
  )
