import * as Effect from "effect/Effect"
import * as Encoding from "effect/Encoding"
import * as Schema from "effect/Schema"
import { readBlob, readCard, readFileList } from "../../catalog/content.js"
import { rowsOfPlugin } from "../../catalog/plugin/find.js"
import { movedByCopy } from "../../catalog/plugin/standalone.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { findSkill, lookUp, rowsNamed, skillNamed } from "../../catalog/skill/find.js"
import { withName } from "../../catalog/skill/rename.js"
import { needsRenaming } from "../../catalog/skill/served.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByPlugin, switchesOf } from "../../catalog/skill/tables.js"
import type { FileEntry } from "../../files/file-list.js"
import { parentOf } from "../../files/tree/path.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Digest, digestOf, Sha256 } from "../../kernel/digest.js"
import { NotFound, Refused, remedy } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { bytesOf, validTextOf } from "../../kernel/text.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import { checkEnabled, isForModel, notForModel } from "./instructions.js"

const MAX_BYTES = 8 * 1024 * 1024

/** How a plugin's skills name the plugin's own folder, and a skill its own. */
const PLUGIN_ROOT = /^\$\{?(?:[A-Z]+_)?PLUGIN_ROOT\}?(?:\/|$)/
const SKILL_ROOT = /^\$\{?(?:[A-Z]+_)?SKILL_DIR\}?(?:\/|$)/

/** A path as a skill in `folder` writes it, as a path from the root of its tree. Undefined if it leaves the tree. */
const resolvePath = (folder: string, written: string): string | undefined => {
  const path = written.trim().replaceAll("\\", "/").normalize()
  if (/^(\/|[a-z]:\/)/i.test(path)) return undefined
  const whole = PLUGIN_ROOT.test(path) ? path.replace(PLUGIN_ROOT, "") : `${folder}/${path.replace(SKILL_ROOT, "")}`
  const parts: Array<string> = []
  for (const part of whole.split("/")) {
    if (part === "..") {
      if (parts.pop() === undefined) return undefined
    } else if (part !== "" && part !== ".") parts.push(part)
  }
  return parts.join("/")
}

const contentOf = (bytes: Uint8Array) => {
  const content = validTextOf(bytes, { keepBom: true })
  return content === undefined
    ? ({ encoding: "base64", content: Encoding.encodeBase64(bytes) } as const)
    : ({ encoding: "utf-8", content } as const)
}

/** The skills that share this one's tree, itself included. */
const skillsInTree = (catalog: Catalog, skill: Skill) =>
  skill.plugin
    ? [...catalog.idsBy(skillsByPlugin).values()]
        .flat()
        .flatMap((id) => catalog.get(skills, id) ?? [])
        .filter(({ plugin }) => plugin?.id === skill.plugin?.id)
    : [skill]

/** A skill and, if it has one, its plugin with all of its skills. */
const treeNamed = (name: string): Selection =>
  function* () {
    const skill = lookUp(yield rowsNamed(name), name)
    if (!skill?.plugin) return yield* skillNamed(name)()
    const catalog = yield [plugins.row(skill.plugin.id), rowsOfPlugin(skill.plugin.id)]
    yield skillsInTree(catalog, skill).flatMap(switchesOf)
  }

const inside = (folder: string) => (folder === "" || folder === "." ? "" : `${folder}/`)

/** The tree that a skill was published in, and the folder that its paths start from. */
const treeOf = Effect.fnUntraced(function* (catalog: Catalog, skill: Skill) {
  const plugin = skill.plugin && catalog.get(plugins, skill.plugin.id)
  const files = yield* readFileList(plugin?.digest ?? skill.digest, skill.name)
  const place = skill.plugin?.path ?? ""
  return { files, folder: files.some(({ path }) => path === place) ? parentOf(place) : place }
})

/** The skill that a path of this skill's tree belongs to, which may be another of its plugin. */
const ownerOf = (catalog: Catalog, skill: Skill, path: string) => {
  const placeOf = ({ plugin }: Skill) => plugin?.path ?? ""
  const [owner] = skillsInTree(catalog, skill)
    .filter((one) => `${path}/`.startsWith(inside(placeOf(one))))
    .sort((a, b) => placeOf(b).length - placeOf(a).length)
  return owner && { owner, within: path.slice(inside(placeOf(owner)).length) }
}

/** Refuses the files of a disabled skill, and instructions that are not for a model. */
const serveFile = Effect.fnUntraced(function* (catalog: Catalog, skill: Skill, { path, size, digest }: FileEntry) {
  if (size > MAX_BYTES) {
    const message = `${path} is over 8 MiB, too large to give to a model.`
    const remedies = [remedy("write it out", "export", { name: skill.name })]
    return yield* new Refused({ code: "too-large", message, facts: { name: skill.name, path }, remedies })
  }
  const bytes = yield* readBlob(digest, `${path} of ${skill.name}`)
  const held = ownerOf(catalog, skill, path)
  if (!held) return bytes
  const card = yield* readCard(yield* checkEnabled(catalog, held.owner))
  if (held.within !== card.entry && held.within !== "") return bytes
  if (!isForModel(held.owner, card)) return yield* notForModel(held.owner)
  return needsRenaming(held.owner, card) ? withName(bytes, held.owner.name) : bytes
})

/** A Markdown link may end in a heading, as in guide.md#setup. */
const fileAt = (files: ReadonlyArray<FileEntry>, wanted = "") => {
  const find = (exact: string) => files.find(({ path }) => path.normalize() === exact)
  return find(wanted) ?? find(wanted.replace(/#[^/]*$/, ""))
}

const listingOf = (files: ReadonlyArray<FileEntry>, folder: string) => {
  const below = files.filter(({ path }) => path.normalize().startsWith(inside(folder)))
  const names = below.map(({ path }) => path.normalize().slice(inside(folder).length).replace(/\/.*/s, "/"))
  return names.length > 0 ? bytesOf([...new Set(names)].join("\n")) : undefined
}

export const readFile = operation({
  summary: "Read a file that a skill refers to, or list a folder. Paths resolve as in its plugin's original tree.",
  access: "read",
  input: Schema.Struct({ name: Schema.String, path: Schema.String }),
  output: Schema.Struct({
    name: Schema.String,
    path: Schema.String,
    size: Schema.Number,
    digest: Digest,
    encoding: Schema.Literal("utf-8", "base64"),
    content: Schema.String,
  }),
  errors: ["disabled", "not-found", "purged", "unsafe-path"],
  run: Effect.fn("readFile")(function* ({ name, path }) {
    const catalog = yield* readCatalog(treeNamed(name))
    const skill = yield* checkEnabled(catalog, yield* findSkill(catalog, name))
    const { files, folder } = yield* treeOf(catalog, skill)
    const typed = path.slice(0, 200)
    const resolved = fileAt(files, movedByCopy(path))?.path ?? resolvePath(folder, path)
    if (resolved === undefined) {
      const message = `"${typed}" is outside ${skill.plugin ? `the plugin ${skill.plugin.id}` : `the skill ${skill.name}`}. Give a path from the skill's own folder.`
      return yield* new Refused({ code: "unsafe-path", message, facts: { name: skill.name, path: typed } })
    }
    // Some skills write their paths from the plugin's root.
    const file = fileAt(files, resolved) ?? fileAt(files, resolvePath("", path))
    const bytes = file ? yield* serveFile(catalog, skill, file) : listingOf(files, resolved)
    if (!bytes) {
      const own = files.flatMap((one) =>
        one.path.startsWith(inside(folder)) ? one.path.slice(inside(folder).length) : [],
      )
      const hint = didYouMean(typed, own) || ' The path "." lists what it has.'
      return yield* new NotFound({
        code: "not-found",
        message: `${skill.name} has no file "${typed}".${hint}`,
        facts: { name: skill.name, path: typed },
      })
    }
    return { name: skill.name, path, size: bytes.length, digest: digestOf(yield* Sha256, bytes), ...contentOf(bytes) }
  }),
})
