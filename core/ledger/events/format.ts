import { Failed } from "../../kernel/errors.js"
import type { Fact } from "./definition.js"
import { perSchema, walker } from "./schema-walk.js"
import { schemaVersion } from "./upcast.js"

/**
 * The highest format that this build reads. Format 2 holds whatever format 1 cannot, and says event by event and stream
 * by stream what a build must know. It rises only if that mechanism itself changes.
 */
export const FORMAT = 2

/** The events that a build of format 1 knows. This list never changes. */
const FORMAT_1_EVENTS = new Set(
  `SkillImported SkillRenamedOnConflict SkillCreated SkillEdited SkillReverted SkillToggled SkillRemoved SkillRestored
  PluginInstalled PluginUpgraded PluginToggled PluginUninstalled PluginRestored PresetCreated PresetEdited PresetRemoved
  SiteInstructionAdded SiteInstructionEdited SiteInstructionRemoved PromptServerAdded PromptServerRemoved
  IndexServedInThread SkillLoadedInThread CommandRunInThread ThreadForked ThreadReset ChangeUndone SkillPurged
  PinChanged LinkChanged SkillTrusted SkillUntrusted NamespaceKeyPinned NamespaceKeyUnpinned SkillInvoked
  TokenCreated TokenRevoked`.split(/\s+/),
)

/** A field that has gained values since format 1 lists the old ones in its annotation `inFormat1`. */
const newValueFinder = perSchema((root) =>
  walker<{ found: boolean }>(root, ({ annotations: { inFormat1 } }) =>
    Array.isArray(inFormat1)
      ? (value, state) => {
          state.found ||= value !== undefined && !inFormat1.includes(value)
        }
      : undefined,
  ),
)

export const isFormat1Event = ({ type, data }: Fact["definition"]): boolean =>
  FORMAT_1_EVENTS.has(type) && schemaVersion(data) === 1

/** The lowest format that can hold these facts and rows of this version, so that a build of format 1 is shut out no sooner than it must be. */
export const formatOf = (facts: ReadonlyArray<Fact>, rowVersion: number): number => {
  if (rowVersion > 1) return FORMAT
  const state = { found: false }
  for (const { definition, data } of facts) {
    if (!isFormat1Event(definition)) return FORMAT
    newValueFinder(definition.data)?.(data, state)
  }
  return state.found ? FORMAT : 1
}

export const newerData = (what: string): Failed =>
  new Failed({
    code: "newer-data",
    message: `This library holds ${what}, written by a newer Skillbook. Upgrade Skillbook to do this. Nothing was changed.`,
  })
