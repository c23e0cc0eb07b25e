import { isReadOnly } from "../../../core/catalog/skill/skill.js"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import type { Output } from "../backend/backend.js"
import { announce, call, change } from "../backend/library.js"
import { openPalette } from "../palette/palette.js"
import { go, href } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { download } from "../ui/download.js"
import { askName } from "../ui/name-dialog.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

export type Shown = Output<"show">

export const isRemovable = (skill: SkillSummary) => !isReadOnly(skill)

export const isEditable = (skill: Shown) => skill.kind !== "runnable" && !isReadOnly(skill)

const copyToEdit = (name: string, title: string) =>
  askName({
    title,
    label: words().copyName,
    initial: `${name.slice(0, 59)}-copy`,
    submit: common().copy,
    use: async (to) => go(href(["skills", (await change("copy", { name, to })).name, "edit"])),
  })

const exportSkill = async (name: string) => {
  for (const { path, bytes } of (await call("export", { name })).files) download(path, bytes)
}

const remove = async (name: string) => {
  const removed = await change("remove", { name })
  go(href(["skills"]))
  announce(common().removed(name), removed)
}

export const SkillActions = ({ skill }: { skill: Shown }) => {
  const { name, command, kind } = skill
  const editable = isEditable(skill)
  return (
    <div class="row wrap">
      {kind === "runnable" ? (
        <Button icon="play" onClick={() => go(href(["run", name]))}>
          {words().run}
        </Button>
      ) : editable ? (
        <Button icon="edit" onClick={() => go(href(["skills", name, "edit"]))}>
          {common().edit}
        </Button>
      ) : (
        <Button icon="edit" onClick={() => copyToEdit(name, common().copyToEdit)}>
          {common().copyToEdit}
        </Button>
      )}
      {command && skill.enabled && (
        <Button icon="slash" onClick={() => openPalette(command)}>
          {words().use}
        </Button>
      )}
      <span class="grow" />
      {editable && (
        <Button
          look="quiet"
          icon="copy"
          label={words().duplicate}
          onClick={() => copyToEdit(name, words().duplicate)}
        />
      )}
      <Button look="quiet" icon="download" label={words().export} onClick={() => exportSkill(name)} />
      <Button look="quiet" icon="history" label={words().history} onClick={() => go(href(["history"], { name }))} />
      {isRemovable(skill) && <Button look="quiet" icon="trash" label={common().remove} onClick={() => remove(name)} />}
    </div>
  )
}
