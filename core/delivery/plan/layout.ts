import * as Arr from "effect/Array"
import { isManifest, isWiring } from "../../catalog/plugin/wiring.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { AgentFolder, Form } from "../forms/form.js"
import type { Member, Pin } from "../lock/pin.js"
import { below, joined, PLUGINS } from "../paths.js"
import type { InstallPath } from "../port.js"
import type { Kind } from "../tables.js"
import type { HashedFile } from "./files.js"

/** A skill or plugin as agents get it. */
export interface Bundle<File = LoadedFile> extends Pick<Pin, "whole" | "layout" | "skills" | "commands" | "only"> {
  readonly kind: Kind
  readonly name: string
  readonly version?: string | undefined
  readonly files: ReadonlyArray<File>
}

/** A file in an agent's folder. `from` is the path of the plugin's file that it was made from, if there is one. */
export type Placed<File> = File & { readonly from?: string | undefined }

/** What belongs at one place: files, or a symlink. */
export interface FolderContent<File = LoadedFile> extends InstallPath {
  readonly files: ReadonlyArray<Placed<File>>
  readonly link?: string | undefined
  /** The folder of the plugin that it stands for, where that is not the plugin's root. */
  readonly from?: string | undefined
}

interface AtPath {
  readonly path: string
}

/** What Skillbook put at a place, and so may replace. */
export interface Replaceable extends InstallPath {
  readonly files: ReadonlyArray<HashedFile>
  readonly links: ReadonlyArray<string>
}

export const addressOf = ({ root, path }: InstallPath): string => joined(root, path)

/** Where a bundle's own files go in a folder. */
export const ownPathIn = (folder: InstallPath, { kind, name }: Pick<Bundle, "kind" | "name">): InstallPath => ({
  root: folder.root,
  path: joined(folder.path, kind === "plugin" ? PLUGINS : "", name),
})

/** Whether a plugin's skill or command is among the linked part. */
export const isShown =
  ({ only }: Pick<Bundle, "only">) =>
  ({ path }: AtPath): boolean =>
    only?.includes(path) ?? true

const movedTo = <File extends AtPath>(path: string, file: Placed<File>): Placed<File> => ({
  ...file,
  path,
  from: file.from ?? file.path,
})

const isData = (path: string) => !isWiring(path) && !isManifest(path)

/** A plugin's tree without the files by which an agent finds the skills and commands that are not linked. */
const shownFiles = <File extends AtPath>(bundle: Bundle<File>) => {
  const parts = [...(bundle.skills ?? []).map(({ path }) => path), ...(bundle.commands ?? [])]
  const hidden = new Set(parts.filter((path) => !isShown(bundle)({ path })))
  return bundle.files.filter(
    ({ path }) => !hidden.has(path) && !(isEntry(lastPart(path)) && hidden.has(parentOf(path))),
  )
}

/** A skill's own files, at their paths in its folder. A manifest among them would make that folder a plugin. */
export const skillFiles = <File extends AtPath>({ files }: Bundle<File>, skill: Member): ReadonlyArray<Placed<File>> =>
  files.flatMap((file) => {
    const inside = below(skill.path, file.path)
    const isOwn = inside !== undefined && isData(file.path) && !/^\.[^/]*-plugin\//i.test(inside)
    return isOwn ? [movedTo(inside || "SKILL.md", file)] : []
  })

/** The files that a form takes as they are, at their paths from the agent's folder. */
export const copiedIn = <File extends AtPath>(form: Form, bundle: Bundle<File>): ReadonlyArray<Placed<File>> => {
  const { name, whole, files } = bundle
  const shown = (bundle.skills ?? []).filter(isShown(bundle))
  const skillsIn = (folder: string, skills: ReadonlyArray<Member>) =>
    skills.flatMap((one) => skillFiles(bundle, one).map((file) => movedTo(joined(folder, one.name, file.path), file)))
  const tree = (takes: (path: string) => boolean) =>
    shownFiles(bundle)
      .filter(({ path }) => !isManifest(path) && takes(path))
      .map((file) => movedTo(joined(name, file.path), file))
  const loneFiles = shown.filter(({ path }) => files.some((file) => file.path === path))
  switch (form) {
    case "claude-plugin":
      return [...tree((path) => whole || isData(path)), ...skillsIn(joined(name, "skills"), loneFiles)]
    case "codex-plugin": {
      // Codex takes a SKILL.md at any depth for a skill.
      const isOutside = (path: string) =>
        isEntry(lastPart(path)) && !path.startsWith("skills/") && !shown.some((one) => one.path === parentOf(path))
      return [...tree((path) => isData(path) && !isOutside(path)), ...skillsIn(joined(name, "skills"), loneFiles)]
    }
    case "gemini-extension": {
      // Gemini CLI would act on these, and reads them in formats of its own.
      const isRead = (path: string) =>
        isEntry(lastPart(path)) ||
        /^(?:gemini\.md|\.env|hooks\/hooks\.json|(?:agents|commands|policies)\/.*)$/i.test(path)
      return [...tree((path) => (whole || isData(path)) && !isRead(path)), ...skillsIn(joined(name, "skills"), shown)]
    }
    default:
      return skillsIn("", shown)
  }
}

/** Agents look one level deep, so in the flat layout each of a plugin's skills is a symlink into the plugin's tree. */
const flatIn = <File extends AtPath>(folder: InstallPath, bundle: Bundle<File>): ReadonlyArray<FolderContent<File>> => [
  {
    ...ownPathIn(folder, bundle),
    files: shownFiles(bundle).flatMap((file) => (bundle.whole && !isData(file.path) ? [] : [movedTo(file.path, file)])),
  },
  ...(bundle.skills ?? []).filter(isShown(bundle)).map(({ name, path }): FolderContent<File> => {
    const place = ownPathIn(folder, { kind: "skill", name })
    const lone = bundle.files.find((file) => file.path === path)
    return lone
      ? { ...place, files: [movedTo("SKILL.md", lone)] }
      : { ...place, files: [], link: joined(PLUGINS, bundle.name, path) }
  }),
]

/**
 * The one place that says what a skill or plugin looks like in an agent's folder. It needs no file's bytes, so that a
 * lock alone says what belongs there: `generated` are laid over the plain copies.
 */
export const layOut = <File extends AtPath>(
  bundle: Bundle<File> & { readonly generated?: ReadonlyArray<Placed<File>> | undefined },
  folders: ReadonlyArray<AgentFolder>,
): ReadonlyArray<FolderContent<File>> =>
  folders.flatMap(({ form = "skills", ...folder }) => {
    if (bundle.kind === "skill") return [{ ...ownPathIn(folder, bundle), files: bundle.files }]
    if (!bundle.layout) return flatIn(folder, bundle)
    const files = new Map(copiedIn(form, bundle).map((file) => [file.path, file]))
    for (const file of bundle.generated ?? []) {
      const path = below(form, file.path)
      if (path) files.set(path, { ...file, path })
    }
    const places = Arr.groupBy(files.values(), ({ path }) => path.slice(0, path.indexOf("/") + 1))
    return Object.entries(places).map(([prefix, inside]) => {
      const name = prefix.slice(0, -1)
      return {
        ...ownPathIn(folder, { kind: "skill", name }),
        files: inside.map((file) => ({ ...file, path: file.path.slice(prefix.length) })),
        from: form.endsWith("skills") ? bundle.skills?.find((skill) => skill.name === name)?.path : undefined,
      }
    })
  })

export const replaceableOf = ({ root, path, files, link }: FolderContent<HashedFile>): Replaceable => ({
  root,
  path,
  files: files.map(({ from: _, ...file }) => file),
  links: link === undefined ? [] : [link],
})

export const joinReplaceable = (a: Replaceable | undefined, b: Replaceable): Replaceable =>
  a ? { ...b, files: [...a.files, ...b.files], links: [...a.links, ...b.links] } : b
