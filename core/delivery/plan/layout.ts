import type { LoadedFile } from "../../files/tree/tree.js"
import type { Member } from "../lock/pin.js"
import { joined, PLUGINS } from "../paths.js"
import type { InstallPath } from "../port.js"
import type { Kind } from "../tables.js"
import type { HashedFile } from "./files.js"

/** A skill or plugin as agents get it. */
export interface Bundle<File = LoadedFile> {
  readonly kind: Kind
  readonly name: string
  readonly files: ReadonlyArray<File>
  readonly skills?: ReadonlyArray<Member> | undefined
}

/** What belongs at one place: files, or a symlink. */
export interface FolderContent<File = LoadedFile> extends InstallPath {
  readonly files: ReadonlyArray<File>
  readonly link?: string | undefined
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

/**
 * The one place that says what a skill or plugin looks like in an agent's folder. Agents look one level deep, so each
 * of a plugin's skills is a symlink into the plugin's tree.
 */
export const layOut = <File extends { readonly path: string }>(
  bundle: Bundle<File>,
  folders: ReadonlyArray<InstallPath>,
): ReadonlyArray<FolderContent<File>> =>
  folders.flatMap((folder) => [
    { ...ownPathIn(folder, bundle), files: bundle.files },
    ...(bundle.skills ?? []).map(({ name, path }): FolderContent<File> => {
      const place = ownPathIn(folder, { kind: "skill", name })
      const lone = bundle.files.find((file) => file.path === path)
      return lone
        ? { ...place, files: [{ ...lone, path: "SKILL.md" }] }
        : { ...place, files: [], link: joined(PLUGINS, bundle.name, path) }
    }),
  ])

export const replaceableOf = ({ root, path, files, link }: FolderContent<HashedFile>): Replaceable => ({
  root,
  path,
  files,
  links: link === undefined ? [] : [link],
})

export const joinReplaceable = (a: Replaceable | undefined, b: Replaceable): Replaceable =>
  a ? { ...b, files: [...a.files, ...b.files], links: [...a.links, ...b.links] } : b
