import { describe, it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { decideLinkChange } from "./links.js"
import { decidePinChange } from "./pins.js"

const machine = "here"
const swap = (from, to) => ({ root: "/skills", path: "notes", from, to })

describe("links", () => {
  const [claude, cursor] = [{ folder: "/claude" }, { folder: "/cursor" }]
  const notes = { id: "1", name: "notes", kind: "skill" }
  const kit = { id: "kit@then", name: "kit", kind: "plugin", members: [notes] }
  const changed = ({ id }, from, to) => ({ type: "LinkChanged", data: { machine, subject: id, targets: { from, to } } })
  const change =
    (action, subject, targets, swaps = []) =>
    (catalog) =>
      decideLinkChange(catalog, { machine, action, subject, targets, swaps })

  it("adds a folder", () =>
    given(changed(notes, [], [claude]))
      .when(change("link", notes, [claude, cursor]))
      .emits(changed(notes, [claude], [claude, cursor])))

  it("records nothing for a link that is there, even with an edit in its folder", () =>
    given(changed(notes, [], [claude]))
      .when(change("link", notes, [claude], [swap({}, {})]))
      .emits())

  it("records a file that is replaced", () =>
    given(changed(notes, [], [claude]))
      .when(change("link", notes, [claude], [swap({ digest: "mine" }, { digest: "new" })]))
      .emits(changed(notes, [claude], [claude])))

  it("moves the links that a plugin has inherited to the plugin when it is unlinked", () =>
    given(changed(notes, [], [claude, cursor]))
      .when(change("unlink", kit, [cursor]))
      .emits(changed(kit, [], [cursor]), changed(notes, [claude, cursor], [])))
})

describe("pins", () => {
  const key = { machine, project: "/project", kind: "skill", name: "notes" }
  const version = (digest) => ({ pin: digest, digest, copied: true })
  const changed = (from, to) => ({ type: "PinChanged", data: { ...key, installed: { from, to } } })
  const install =
    (digest, swaps = []) =>
    (catalog) =>
      decidePinChange(catalog, {
        ...key,
        action: "install",
        lock: { from: digest, to: digest },
        installed: version(digest),
        swaps,
      })

  it("records nothing for a pin that is installed", () =>
    given(changed(null, version("1")))
      .when(install("1"))
      .emits())

  it("records the version that git put in the lock", () =>
    given(changed(null, version("1")))
      .when(install("2"))
      .emits(changed(version("1"), version("2"))))

  it("records files that are written again", () =>
    given(changed(null, version("1")))
      .when(install("1", [swap({}, { digest: "1" })]))
      .emits(changed(version("1"), version("1"))))
})
