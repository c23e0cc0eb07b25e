import { expect, it } from "vitest"
import { placesIn } from "./references.js"

const placesOf = (text: string, path = "skills/a/SKILL.md") =>
  placesIn({ file: { path, executable: false, bytes: new TextEncoder().encode(text) }, home: "skills/a" })

it.each([
  ["[x](../../A.md#part)", ["A.md"]],
  ["Read ../../A.md.", ["A.md"]],
  ["@../../A.md, then `../b/SKILL.md`", ["A.md", "skills/b/SKILL.md"]],
  ["[x](../../two%20words.md) [y](../../100%.md)", ["two words.md", "100%.md"]],
  ['"$CLAUDE_PLUGIN_ROOT"/bin/go.sh', ["bin/go.sh"]],
  ["../../../outside.md, ../../ and [x](/etc/hosts)", []],
])("finds the places in %s", (text, places) => {
  expect(placesOf(text)).toEqual(places)
})

it("reads a path in a deeper file from that file and from its skill's folder", () => {
  expect(placesOf("../../A.md", "skills/a/references/more.md")).toEqual(["skills/A.md", "A.md"])
})
