import * as Either from "effect/Either"
import { withFile } from "../../../core/catalog/skill/operations/with-file.js"
import { lastPart } from "../../../core/files/tree/path.js"
import { validTextOf } from "../../../core/kernel/text.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { go, href } from "../shell/route.js"
import { formatSize } from "../text/format.js"
import { Button } from "../ui/button.js"
import { download } from "../ui/download.js"
import { Icon } from "../ui/icon.js"
import { askName } from "../ui/name-dialog.js"
import { Notice } from "../ui/notice.js"
import { Plain } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { Markdown } from "../views/lazy-markdown.js"
import { isEditable, type Shown } from "./skill-actions.js"
import { words } from "./text.js"

/** Leads a link in the file at `from` to another file of the skill. */
export const linkResolver = (skill: Shown, from: string) => (link: string) => {
  const root = "file:///skill/"
  const target = URL.parse(link, root + from)?.href.replace(/#.*/, "")
  const file = skill.files.find(({ path }) => URL.parse(path, root)?.href === target)
  return file && href(["skills", skill.name], { file: file.path })
}

const edit = (name: string, file: string) => go(href(["skills", name, "edit"], { file }))

/** Refuses a path now, since the editor offers no way to change it once there is text to lose. */
const editNew = async ({ name, files }: Shown, path: string) => {
  const bytes = new Uint8Array()
  const taken = files.map((file) => ({ path: file.path, bytes, executable: false }))
  Either.getOrThrowWith(withFile(taken, path, bytes), (refusal) => refusal)
  edit(name, path)
}

export const FileList = ({ skill }: { skill: Shown }) => {
  const add = () =>
    askName({
      title: words().newFile,
      label: words().filePath,
      hint: words().filePathHint,
      initial: "references/",
      submit: common().edit,
      use: (path) => editNew(skill, path),
    })
  return (
    <>
      <ul class="card rows">
        {skill.files.map(({ path, size }) => (
          <li key={path}>
            <a class="file row" href={href(["skills", skill.name], { file: path })}>
              <Icon name="file" />
              <span class="grow clip">{path}</span>
              <span class="muted small">{formatSize(size)}</span>
            </a>
          </li>
        ))}
      </ul>
      {isEditable(skill) && (
        <div>
          <Button icon="plus" onClick={add}>
            {words().newFile}
          </Button>
        </div>
      )}
    </>
  )
}

export const FileView = ({ skill, path }: { skill: Shown; path: string }) => {
  const { name } = skill
  const back = () => go(href(["skills", name]))
  const remove = async () => {
    const removed = await change("edit", { name, path, text: null, digest: skill.digest })
    back()
    announce(common().removed(path), removed)
  }
  return (
    <Answered to={useQuery("showFile", { name, path })}>
      {({ bytes }) => {
        const text = validTextOf(bytes)
        const isEntry = path === skill.entry
        return (
          <>
            <div class="row">
              <Button look="quiet" icon="back" label={words().files} onClick={back} />
              <code class="grow clip">{path}</code>
              {isEditable(skill) && text !== undefined && (
                <Button look="quiet" icon="edit" label={`${common().edit} ${path}`} onClick={() => edit(name, path)} />
              )}
              <Button
                look="quiet"
                icon="download"
                label={words().download}
                onClick={() => download(lastPart(path), bytes)}
              />
              {isEditable(skill) && !isEntry && (
                <Button look="quiet" icon="trash" label={`${common().remove} ${path}`} onClick={remove} />
              )}
            </div>
            {text === undefined ? (
              <Notice>{words().binary}</Notice>
            ) : /\.md$/i.test(path) && !isEntry ? (
              <Markdown text={text} resolve={linkResolver(skill, path)} />
            ) : (
              <Plain text={text} />
            )}
          </>
        )
      }}
    </Answered>
  )
}
