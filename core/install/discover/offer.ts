import type { Skipped } from "../../catalog/plugin/read/draft.js"
import type { DeclaredManifest, EcosystemManifest } from "../../catalog/plugin/read/manifest.js"
import type { Entry, Remote } from "../../catalog/plugin/read/marketplace.js"
import type { ReadCode, TreeFile } from "../../files/tree/tree.js"
import type { Refused } from "../../kernel/errors.js"

export type UnusableCode = ReadCode | "invalid-plugin" | "nothing-to-add"

interface Placed {
  /** Its folder in the source. */
  readonly path: string
}

interface Plugin extends Placed {
  readonly id: string
  /** What marketplaces call it, where that differs. */
  readonly aliases: ReadonlyArray<string>
}

export interface SkillOffer extends Placed {
  readonly kind: "skill"
}

export interface DeclaredOffer extends Plugin {
  readonly kind: "declared"
  readonly manifest: DeclaredManifest
}

export interface EcosystemOffer extends Plugin {
  readonly kind: "ecosystem"
  readonly described: EcosystemManifest
  readonly skillFolders: ReadonlyArray<string>
  readonly commands: ReadonlyArray<TreeFile>
  readonly presets: ReadonlyArray<TreeFile>
  readonly sites: ReadonlyArray<TreeFile>
  /** Set where it shares its folder with other plugins, so that only what it lists is its own. */
  readonly shared: boolean
  /** The folder of the marketplace without which it would not be this plugin. */
  readonly listedIn: string | undefined
  readonly skipped: ReadonlyArray<Skipped>
}

/** A marketplace entry that is fetched only when asked for by name. `path` is the marketplace's folder. */
export interface RemoteOffer extends Plugin {
  readonly kind: "remote"
  readonly entry: Entry
  readonly remote: Remote
}

/** A plugin that cannot be had. It is reported, or refused if asked for by name. */
export interface UnusableOffer extends Plugin {
  readonly kind: "unusable"
  readonly error: Refused<UnusableCode>
  /** Whether its own files are at fault, as against a marketplace entry that leads nowhere. */
  readonly broken: boolean
  /** What it is when taken whole, if it has wiring and nothing else. */
  readonly ifWhole?: EcosystemOffer | undefined
}

export type PluginOffer = DeclaredOffer | EcosystemOffer | RemoteOffer | UnusableOffer

/** Something that a source holds and a user can choose. */
export type Offer = SkillOffer | PluginOffer

export const descriptionOf = (offer: PluginOffer) => {
  if (offer.kind === "unusable") return offer.error.message
  if (offer.kind === "declared") return offer.manifest.description
  return (offer.kind === "remote" ? offer.entry : offer).described.description
}

export const listsContent = ({ described }: Pick<Entry, "described">): boolean =>
  described.skills !== undefined || described.commands.length > 0
