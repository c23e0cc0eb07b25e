// The files by which Claude Code installs a repository. What the author has written in them stays.
import * as Effect from "effect/Effect"
import type { JSONPath } from "jsonc-parser"
import { invalidPlugin } from "../../../core/catalog/plugin/read/json-file.js"
import { pluginIdFrom } from "../../../core/catalog/plugin/read/manifest.js"
import { parentOf } from "../../../core/files/tree/path.js"
import { agentFolderOf, isWithin, join, relativeTo, resolve } from "../../../core/install/discover/listing.js"
import type { Survey } from "../../../core/install/discover/survey.js"
import { somePaths } from "../../../core/install/read/file-warnings.js"
import type { Warning } from "../../../core/kernel/errors.js"
import { JsonDraft } from "./json-draft.js"

const MANIFEST = ".claude-plugin/plugin.json"
const MARKETPLACE = ".claude-plugin/marketplace.json"

export interface Publisher {
  /** Of the repository. */
  readonly name: string
  readonly owner: string
}

/** A skill in an agent's folder is one that the repository uses, unless there are no others. */
export const ownSkills = ({ skills }: Survey) => {
  const own = skills.filter(({ path }) => agentFolderOf(`${path}/`) === undefined)
  return own.length > 0 ? own : skills
}

export const manifestsFor = Effect.fnUntraced(function* (survey: Survey, { name: repository, owner }: Publisher) {
  const { listing, offers } = survey
  const declared = offers.find(({ kind }) => kind === "declared")
  if (declared) {
    return yield* invalidPlugin(
      `${join(declared.path, ".codex-plugin/plugin.json")} lists every file, so adding a manifest would make that plugin uninstallable. Remove its "assets" first.`,
    )
  }
  const drafts: Array<JsonDraft> = []
  const open = (path: string) => Effect.tap(JsonDraft.open(path, listing.file(path)), (draft) => drafts.push(draft))
  const plugins = offers.flatMap((offer) => {
    const plugin = offer.kind === "unusable" ? offer.ifWhole : offer
    return plugin?.kind === "ecosystem" && agentFolderOf(`${plugin.path}/`) === undefined ? [plugin] : []
  })
  const market = yield* open(MARKETPLACE)
  const name = pluginIdFrom(repository.toLowerCase().replace(/[._]/g, "-")) || "skills"
  market.fill([], { name, owner: { name: owner }, plugins: [] })
  const entryNamed = (...names: ReadonlyArray<string>) =>
    market.items("plugins").find((at) => names.some((one) => one === market.get(...at, "name")))
  const entryAt = (folder: string) =>
    market.items("plugins").find((at) => {
      const source = market.get(...at, "source")
      return typeof source === "string" && resolve("", source) === folder
    })

  // The author may have left these out on purpose, and so is told.
  const newlyListed: Array<string> = []
  const noteListed = (draft: JsonDraft, paths: ReadonlyArray<string>) => {
    if (listing.file(draft.path)) newlyListed.push(...paths.map((path) => `./${path}`))
  }

  /** Drops the paths that lead nowhere any more, and adds these. */
  const listSkills = (draft: JsonDraft, at: JSONPath, root: string, added: ReadonlyArray<string>) => {
    for (const item of draft.items(...at, "skills").toReversed()) {
      const place = resolve(root, String(draft.get(...item)))
      if (place !== undefined && !place.includes("$") && !listing.file(place) && listing.filesUnder(place).length === 0)
        draft.remove(item)
    }
    if (added.length > 0) draft.fill(at, { skills: [] })
    const listed = [draft.get(...at, "skills")].flat().map((path) => resolve(root, String(path)))
    const missing = added.filter((path) => !listed.includes(path) && !listed.includes(parentOf(path)))
    noteListed(draft, missing)
    draft.add(
      [...at, "skills"],
      missing.map((path) => `./${relativeTo(root, path)}`),
    )
  }

  let loose = ownSkills(survey).flatMap(({ path, plugin }) => (plugin ? [] : path))
  const shared = plugins.filter((plugin) => plugin.shared)
  const described = plugins.length > 0 ? plugins.filter((plugin) => !plugin.shared) : [undefined]
  for (const plugin of described.toSorted((a, b) => (b?.path.length ?? 0) - (a?.path.length ?? 0))) {
    const root = plugin?.path ?? ""
    const entry = entryAt(root) ?? (plugin && entryNamed(plugin.id, ...plugin.aliases))
    // Claude Code refuses a manifest beside an entry that says it is the whole description.
    if (entry && market.get(...entry, "strict") === false) continue
    const manifest = yield* open(join(root, MANIFEST))
    const { description, version } = plugin?.described ?? {}
    const isNew = !listing.file(manifest.path)
    manifest.fill([], { name: plugin?.id ?? name, ...(isNew && { description, version, author: { name: owner } }) })
    const inside = [...loose.filter((path) => isWithin(root, path)), ...(isNew ? (plugin?.skillFolders ?? []) : [])]
    loose = loose.filter((path) => !inside.includes(path))
    // Claude Code finds the folders directly in `skills` by itself.
    const deeper = [...inside, ...(plugin?.skillFolders ?? [])].filter(
      (path) => parentOf(path) !== join(root, "skills"),
    )
    listSkills(manifest, [], root, [...new Set(deeper)])
    const own = manifest.get("version")
    if (entry && typeof own === "string") market.set([...entry, "version"], own)
    if (entry) continue
    market.add(["plugins"], [{ name: manifest.get("name"), source: `./${root}`, description }])
    noteListed(market, [root])
  }

  const warnings: Array<Warning> = []
  for (const plugin of shared) {
    const entry = entryNamed(plugin.id, ...plugin.aliases)
    if (entry) listSkills(market, entry, "", shared.length === 1 ? loose.splice(0) : [])
  }
  if (loose.length > 0 && shared.length === 0 && !entryNamed(name) && !entryAt("")) {
    noteListed(market, loose)
    market.add(["plugins"], [{ name, source: "./", strict: false, skills: loose.map((path) => `./${path}`) }])
  } else if (loose.length > 0) {
    const message = `No plugin has ${somePaths(loose)}, so Claude Code will not get that. List it under a plugin's "skills" in ${MARKETPLACE}.`
    warnings.push({ code: "not-listed", message })
  }
  if (newlyListed.length > 0) {
    const message = `The manifests now also list ${somePaths(newlyListed)}. Take out what is not meant for others before you commit.`
    warnings.push({ code: "newly-listed", message })
  }
  return {
    files: drafts.flatMap((draft) => draft.changed),
    marketplace: String(market.get("name")),
    plugins: market
      .items("plugins")
      .filter((at) => typeof market.get(...at, "source") === "string")
      .map((at) => String(market.get(...at, "name"))),
    warnings,
  }
})
