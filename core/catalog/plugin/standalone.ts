import * as Effect from "effect/Effect"
import { foldPath, lastPart, parentOf, resolve } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Warning } from "../../kernel/errors.js"
import { bytesOf, validTextOf } from "../../kernel/text.js"
import { readFiles } from "../content.js"
import { isEntry } from "../skill/read/entry.js"
import { isScript } from "../skill/read/scripts.js"
import type { Plugin } from "./plugin.js"
import { type Mention, mayMention, mentionsIn } from "./read/mentions.js"
import { isWiring } from "./wiring.js"

/** The folder of a copy that holds the files it took from the rest of its plugin, at their paths in the plugin. */
const PLUGIN_FILES = "plugin-files"

/** Where a copy would hold the shared file that its original wrote as `../../x` or from the plugin's root. */
export const movedByCopy = (written: string): string | undefined => {
  const lead = /^(?:(?:\.\.\/)+|\$\{?[A-Z_]*PLUGIN_ROOT\}?\/)/.exec(written)?.[0]
  return lead && `${PLUGIN_FILES}/${written.slice(lead.length)}`
}

const textIn = ({ path, bytes }: LoadedFile) => (mayMention(path) ? validTextOf(bytes, { keepBom: true }) : undefined)

const inside = (folder: string) => (folder === "" ? "" : `${folder}/`)

const relativePath = (folder: string, path: string) => {
  const [from, to] = [folder.split("/").filter(Boolean), path.split("/").filter(Boolean)]
  let shared = 0
  while (shared < from.length && from[shared] === to[shared]) shared++
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/") || "."
}

/** A plugin's files by path, and by each folder that they are in. */
const byPlace = (tree: ReadonlyArray<LoadedFile>) => {
  const places = new Map<string, Array<LoadedFile>>()
  for (const file of tree) {
    for (let place = file.path; place !== ""; place = parentOf(place)) {
      if (!places.get(place)?.push(file)) places.set(place, [file])
    }
  }
  return places
}

/** A mention in `file` as it must read to reach `target`. It starts from the file's folder, or else the skill's. */
const spell = (
  file: LoadedFile,
  mention: Mention,
  target: string,
  fromOwnFolder: boolean,
  isRun: boolean,
  hasSkillDir: boolean,
) => {
  const base = fromOwnFolder || mention.link ? parentOf(file.path) : ""
  if (!mention.root && resolve(base, mention.path) === target) return undefined
  const relative = relativePath(base, target) + (mention.path.endsWith("/") ? "/" : "")
  if (mention.link) return mention.link === "plain" ? relative.replaceAll(" ", "%20") : relative
  // A script is run from the user's folder, so it needs a whole path.
  const quote = mention.root.includes('"') ? '"' : ""
  if (mention.root && !hasSkillDir) return `.${quote}/${relative}`
  if (mention.root && (isRun || quote)) return `\${CLAUDE_SKILL_DIR}${quote}/${relative}`
  return isScript(file) && !relative.startsWith(".") ? `./${relative}` : relative
}

/**
 * The files of a plugin's skill or command as a skill that needs no plugin. What they refer to in the plugin, directly
 * or through each other, is taken along, and each such path is rewritten. `place` is the skill's path in the plugin.
 * `hasSkillDir` is whether the reader expands `${CLAUDE_SKILL_DIR}`.
 */
export const standaloneSkills = (tree: ReadonlyArray<LoadedFile>, { hasSkillDir = false } = {}) => {
  const places = byPlace(tree)
  const skillFolders = tree.filter(({ path }) => isEntry(lastPart(path))).map(({ path }) => parentOf(path))
  const isFile = (path: string) => places.get(path)?.[0]?.path === path
  return (place: string, own: ReadonlyArray<LoadedFile>) => {
    const isOwnFolder = (path: string) => !isFile(place) && !isFile(path) && `${path}/`.startsWith(inside(place))
    let folder = PLUGIN_FILES
    while (own.some(({ path }) => foldPath(`${path}/`).startsWith(foldPath(`${folder}/`)))) folder += "_"

    const queue = own.map((file) => ({ file, from: isFile(place) ? place : inside(place) + file.path }))
    /** The files of the copy, by their paths in the plugin. */
    const taken = new Map(queue.map(({ file, from }) => [from, file]))
    const pathInCopy = (path: string) => {
      if (isOwnFolder(path)) return path.slice(inside(place).length)
      // An agent would take another SKILL.md for another skill.
      return taken.get(path)?.path ?? `${folder}/${isEntry(lastPart(path)) ? path.replace(/\.md$/i, ".copy.md") : path}`
    }

    const take = (target: string) => {
      const wanted = places.get(target)?.filter(({ path }) => !taken.has(path)) ?? []
      for (const loaded of wanted) {
        const file = { ...loaded, path: pathInCopy(loaded.path) }
        taken.set(loaded.path, file)
        queue.push({ file, from: loaded.path })
      }
    }

    const rewrite = (file: LoadedFile, from: string, text: string) => {
      const [home = parentOf(from)] = skillFolders
        .filter((one) => from.startsWith(inside(one)))
        .sort()
        .reverse()
      // A mention of a folder above the file says where things are; it does not ask for all of them.
      const isTarget = (path = "") => places.has(path) && (isOwnFolder(path) || !from.startsWith(inside(path)))
      let [result, done] = ["", 0]
      for (const mention of mentionsIn(text)) {
        const targets = (mention.root ? [""] : [parentOf(from), home]).map((base) => resolve(base, mention.path))
        const target = targets.find((path) => isTarget(path))
        if (target === undefined) continue
        take(target)
        // A script reads the variable from its environment, where no other is set.
        if (mention.root && (isScript(file) || !mention.root.startsWith("$"))) continue
        const reached = taken.get(target)
        const fromOwnFolder = !mention.root && target === targets[0]
        const spelled = spell(
          file,
          mention,
          pathInCopy(target),
          fromOwnFolder,
          reached !== undefined && isScript(reached),
          hasSkillDir,
        )
        if (spelled === undefined) continue
        result += text.slice(done, mention.start) + spelled
        done = mention.end
      }
      return result + text.slice(done)
    }

    const files: Array<LoadedFile & { readonly from: string }> = []
    for (const { file, from } of queue) {
      const text = textIn(file)
      const rewritten = text && rewrite(file, from, text)
      files.push({ ...file, from, bytes: rewritten && rewritten !== text ? bytesOf(rewritten) : file.bytes })
    }
    return files
  }
}

/** One skill or command of an installed plugin as a skill of its own. */
export const standalone = Effect.fnUntraced(function* (plugin: Plugin, place: string, own: ReadonlyArray<LoadedFile>) {
  const tree = (yield* readFiles(plugin.digest, `plugin ${plugin.id}`)).filter(
    ({ path }) => !plugin.whole || !isWiring(path),
  )
  const files = standaloneSkills(tree, { hasSkillDir: true })(place, own).map(({ from: _, ...file }) => file)
  const needingRoot = files
    .filter((file) => mentionsIn(textIn(file) ?? "").some(({ root }) => root))
    .map(({ path }) => path)
  const message = `Some paths still start from the root of plugin ${plugin.id}, which the copy does not have. Check ${needingRoot.join(", ")}.`
  const warnings: ReadonlyArray<Warning> = needingRoot.length > 0 ? [{ code: "plugin-root", message }] : []
  return { files, warnings }
})
