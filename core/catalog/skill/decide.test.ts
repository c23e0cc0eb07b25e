import * as Either from "effect/Either"
import { describe, it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { admit, describeConflict, importFacts } from "./admit.js"
import { decideCopy, decideCreate, decideEdit, decideRemove, decideToggle } from "./decide.js"
import { imported, now, prepared, skill, toggled } from "./skill.fixture.js"

const importing =
  (onConflict, ...arriving) =>
  (catalog) => {
    const verdicts = admit(catalog, arriving, { onConflict, now })
    const open = verdicts.find(({ outcome }) => outcome === "refused")
    return open
      ? Either.left({ code: "name-taken", message: describeConflict(open.conflict, open.prepared) })
      : verdicts.flatMap(importFacts)
  }
const arrived = (fields) => ({ type: "SkillImported", data: { skill: fields } })
const renamed = (from, to) => ({ type: "SkillRenamedOnConflict", data: { from, to } })
const ofPlugin = { source: "plugin", plugin: { id: "kit", path: "skills/pdf" } }

describe("importing", () => {
  it("gives a skill its name and command", () =>
    given()
      .when(importing("error", prepared("pdf")))
      .emits(arrived({ name: "pdf", command: "/pdf" })))

  it("refuses a taken name unless the user chose", () =>
    given(imported("pdf"))
      .when(importing("error", prepared("pdf")))
      .refuses("name-taken", "pdf is taken"))

  it("renames to the first free suffix", () =>
    given(imported("pdf"), imported("pdf-2"))
      .when(importing("rename", prepared("pdf")))
      .emits(renamed("pdf", "pdf-3"), arrived({ name: "pdf-3", command: "/pdf-3" })))

  it("shortens a long name to fit its suffix", () =>
    given(imported("a".repeat(64)))
      .when(importing("rename", prepared("a".repeat(64))))
      .emits({ type: "SkillRenamedOnConflict" }, arrived({ name: `${"a".repeat(62)}-2` })))

  it("keeps the name, and gives up the command, when only the command is taken", () =>
    given(imported("post"))
      .when(importing("rename", prepared("writer", { command: "/post" })))
      .emits(renamed("/post", "/writer"), arrived({ name: "writer", command: "/writer" })))

  it("keeps the id when overwriting", () =>
    given(imported("pdf"))
      .when(importing("overwrite", prepared("pdf", { content: "new" })))
      .emits(arrived({ id: "here/pdf", origin: { location: "there" } })))

  it("never overwrites a plugin's skill", () =>
    given(imported("pdf", ofPlugin))
      .when(importing("overwrite", prepared("pdf")))
      .refuses("name-taken", "plugin kit"))

  it("overwrites the renamed version from the same source, and not the holder of the name", () =>
    given(imported("pdf"), imported("pdf-2", { from: "there", asked: "pdf" }))
      .when(importing("overwrite", prepared("pdf", { content: "new" })))
      .emits(arrived({ id: "there/pdf-2", name: "pdf-2" })))

  it("takes no upload for a version of another", () => {
    const origin = { kind: "upload", location: "stdin" }
    given(imported("pdf"), imported("pdf-2", { origin, asked: "pdf" }))
      .when(importing("overwrite", prepared("pdf", { origin, content: "new" })))
      .emits(arrived({ id: "here/pdf" }))
  })

  it("does nothing when skipping", () =>
    given(imported("pdf"))
      .when(importing("skip", prepared("pdf")))
      .emits())

  it("does nothing for the same content from the same source", () =>
    given(imported("pdf"))
      .when(importing("rename", prepared("pdf", { from: "here" })))
      .emits())
})

describe("a new skill", () => {
  it("takes its name and command", () =>
    given()
      .when((catalog) => decideCreate(catalog, prepared("pdf"), now))
      .emits({ type: "SkillCreated", data: { skill: { name: "pdf", command: "/pdf" } } }))

  it("cannot take another's command", () =>
    given(imported("post"))
      .when((catalog) => decideCreate(catalog, prepared("writer", { command: "/post" }), now))
      .refuses("name-taken", "/post"))

  it("leaves a chosen command to its original, if it is a copy", () =>
    given(imported("writer", { command: "/post" }))
      .when((catalog) =>
        decideCopy(catalog, skill("writer", { command: "/post" }), prepared("mine", { command: "/post" }), now),
      )
      .emits({ data: { skill: { command: "/mine" }, copyOf: "writer" } }))
})

describe("a skill in the library", () => {
  const editing =
    (target, edit, before = { name: target.asked, command: undefined }) =>
    (catalog) =>
      decideEdit(catalog, target, edit, now, before)

  it("is not switched to what it already is", () =>
    given(imported("pdf"), toggled("pdf", false))
      .when((catalog) => decideToggle(catalog, skill("pdf"), false))
      .emits())

  it("is renamed by another name in its text", () =>
    given(imported("pdf"))
      .when(editing(skill("pdf"), prepared("docs")))
      .emits({ type: "SkillEdited", data: { skill: { id: "here/pdf", name: "docs", command: "/docs" } } }))

  it("cannot be renamed to a taken name", () =>
    given(imported("pdf"), imported("docs"))
      .when(editing(skill("pdf"), prepared("docs")))
      .refuses("name-taken"))

  it("can be edited while its text still asks for a command it lost", () =>
    given(imported("post"), imported("writer"))
      .when(
        editing(skill("writer"), prepared("writer", { content: "new", command: "/post" }), {
          name: "writer",
          command: "/post",
        }),
      )
      .emits({ data: { skill: { command: "/writer" } } }))

  it("is read-only if a plugin's", () =>
    given(imported("pdf", ofPlugin))
      .when((catalog) => decideRemove(catalog, skill("pdf", ofPlugin)))
      .refuses("read-only", "plugin kit"))
})
