import type { LoadedFile } from "../../files/tree/tree.js"
import type { Member } from "../lock/pin.js"
import { joined, PLUGINS } from "../paths.js"
import type { Spot } from "../port.js"
import type { Kind } from "../tables.js"
import type { Stamped } from "./plan.js"

/** A skill or plugin as agents get it. */
export interface Unit<File = LoadedFile> {
  readonly kind: Kind
  readonly name: string
  readonly files: ReadonlyArray<File>
  readonly skills?: ReadonlyArray<Member> | undefined
}

/** What belongs at one spot: files, or a symlink. */
export interface Slot<File = LoadedFile> extends Spot {
  readonly files: ReadonlyArray<File>
  readonly link?: string | undefined
}

/** What Skillbook put at a spot, and so may replace. */
export interface Claim extends Spot {
  readonly files: ReadonlyArray<Stamped>
  readonly links: ReadonlyArray<string>
}

export const addressOf = ({ root, path }: Spot): string => joined(root, path)

/** Where a unit's own files go in a folder. */
export const homeIn = (folder: Spot, { kind, name }: Pick<Unit, "kind" | "name">): Spot => ({
  root: folder.root,
  path: joined(folder.path, kind === "plugin" ? PLUGINS : "", name),
})

/** Agents look one level deep, so each of a plugin's skills is a symlink into the plugin's tree. */
export const slotsOf = <File extends { readonly path: string }>(
  unit: Unit<File>,
  folders: ReadonlyArray<Spot>,
): ReadonlyArray<Slot<File>> =>
  folders.flatMap((folder) => [
    { ...homeIn(folder, unit), files: unit.files },
    ...(unit.skills ?? []).map(({ name, path }): Slot<File> => {
      const spot = homeIn(folder, { kind: "skill", name })
      const lone = unit.files.find((file) => file.path === path)
      return lone
        ? { ...spot, files: [{ ...lone, path: "SKILL.md" }] }
        : { ...spot, files: [], link: joined(PLUGINS, unit.name, path) }
    }),
  ])

export const claimOf = ({ root, path, files, link }: Slot<Stamped>): Claim => ({
  root,
  path,
  files,
  links: link === undefined ? [] : [link],
})

export const joinClaims = (a: Claim | undefined, b: Claim): Claim =>
  a ? { ...b, files: [...a.files, ...b.files], links: [...a.links, ...b.links] } : b
