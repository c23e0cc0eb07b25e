import * as Arr from "effect/Array"
import { withName } from "../../../core/catalog/skill/rename.js"
import { validTextOf } from "../../../core/kernel/text.js"
import type { Output } from "../backend/backend.js"
import { announce, call, change } from "../backend/library.js"
import { Answered, useRead } from "../backend/query.js"
import { codeOf } from "../backend/refusal.js"
import { href } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { common } from "../ui/text.js"
import { TextDiff } from "../views/text-diff.js"
import { words } from "./text.js"

type Skill = Output<"show">

/** Null where the skill lacks the file, and undefined where it is not text. Both entry files are given one name. */
const textIn = async (skill: Skill, path: string, name: string) => {
  if (!skill.files.some((file) => file.path === path)) return null
  const { bytes } = await call("showFile", { name: skill.name, path })
  return validTextOf(path === skill.entry && skill.name !== name ? withName(bytes, name) : bytes)
}

/** The files in which two versions differ. Undefined once the first has been removed. */
const compare = async (name: string, keptAs: string) => {
  const first = call("show", { name }).catch((cause) =>
    codeOf(cause) === "not-found" ? undefined : Promise.reject(cause),
  )
  const [one, other] = await Promise.all([first, call("show", { name: keptAs })])
  if (!one) return { one, files: [] }
  const differing = (a: Skill, b: Skill) =>
    Arr.differenceWith<Skill["files"][number]>((x, y) => x.path === y.path && x.digest === y.digest)(a.files, b.files)
  const paths = Arr.dedupe([...differing(one, other), ...differing(other, one)].map(({ path }) => path))
  const files = await Promise.all(
    paths.map(async (path) => ({
      path,
      before: await textIn(one, path, name),
      after: await textIn(other, path, name),
    })),
  )
  return { one, files: files.filter(({ before, after }) => before === undefined || before !== after) }
}

/** A skill of which sync kept two versions. It is settled once the one that was set aside is gone. */
export const Clash = ({ name, keptAs }: { name: string; keptAs: string }) => {
  const answer = useRead(keptAs, () => compare(name, keptAs))
  const takeFile = async ({ digest }: Skill, path: string, text: string | null) =>
    announce(words().took(path, name), await change("edit", { name, path, text, digest }))
  const dropOther = async () => announce(common().removed(keptAs), await change("remove", { name: keptAs }))
  return (
    <section class="card padded stack" aria-label={name}>
      <div>
        <h3>
          <a href={href(["skills", name])}>{name}</a> · <a href={href(["skills", keptAs])}>{keptAs}</a>
        </h3>
      </div>
      <Answered to={answer}>
        {({ one, files }) =>
          one ? (
            <>
              <p class="muted small">{files.length > 0 ? words().twoVersions(name) : words().alike}</p>
              {files.map(({ path, before, after }) =>
                before === undefined || after === undefined ? (
                  <p key={path}>{words().notText(path)}</p>
                ) : (
                  <div key={path} class="stack tight">
                    <TextDiff title={path} before={before ?? ""} after={after ?? ""} />
                    <div>
                      <Button onClick={() => takeFile(one, path, after)}>{words().takeFile}</Button>
                    </div>
                  </div>
                ),
              )}
              <div class="actions">
                <Button look="primary" onClick={dropOther}>
                  {words().dropOther}
                </Button>
              </div>
            </>
          ) : (
            <p class="muted small">{words().alone(name)}</p>
          )
        }
      </Answered>
    </section>
  )
}
