import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readBase } from "../catalog/content.js"
import { type License, licenseOf } from "../catalog/license.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { plugins } from "../catalog/plugin/tables.js"
import { SkillKind } from "../catalog/skill/skill.js"
import { isEnabled, isPluginOn, skills } from "../catalog/skill/tables.js"
import { cwd } from "../delivery/agents/destination.js"
import { type Project, projectAround } from "../delivery/lock/open-project.js"
import type { Pin } from "../delivery/lock/pin.js"
import { packFiles } from "../files/file-list.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { Finding } from "../inspect/finding.js"
import { findingsOf } from "../inspect/findings.js"
import { sourceName } from "../inspect/policy/source-name.js"
import { withoutSecrets } from "../inspect/rules/secrets.js"
import { Sha256 } from "../kernel/digest.js"
import { remedy, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { Origin, within } from "../kernel/origin.js"
import { count } from "../kernel/text.js"
import { currentCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { filesBelow, sourceOfSkill } from "./policy/candidates.js"
import { filesInFolders } from "./policy/pinned-files.js"

const Installed = Schema.Struct({
  name: Schema.String,
  kind: Schema.Literal(...SkillKind.literals, "plugin"),
  scope: Schema.Literal("library", "project"),
  /** The plugin that it is part of. */
  plugin: Schema.optional(Schema.String),
  version: Schema.optional(Schema.String),
  enabled: Schema.Boolean,
  /** As a policy spells it. */
  source: Schema.String,
  origin: Schema.optional(Origin),
  commit: Schema.optional(Schema.String),
  /** Of its file list. Absent for a pin whose files are not all there. */
  digest: Schema.optional(Schema.String),
  /** As its files give it, or "unknown". */
  license: Schema.String,
  licenseFile: Schema.optional(Schema.String),
  /** False if files could not be read, so that its licence and findings may be incomplete. */
  inspected: Schema.Boolean,
  findings: Schema.Array(Finding),
})
type Installed = typeof Installed.Type

const examined = (files: ReadonlyArray<LoadedFile>, origin: Origin | undefined, inherited?: License) => {
  const license = licenseOf(files) ?? inherited
  return {
    origin,
    commit: origin?.commit,
    license: withoutSecrets(license?.name ?? "unknown"),
    licenseFile: license?.path,
    findings: findingsOf(files),
  }
}

const recordedLicense = (plugin: Plugin | undefined): License | undefined =>
  plugin?.license === undefined ? undefined : { name: plugin.license }

const inLibrary = Effect.fnUntraced(function* (catalog: Catalog) {
  const items: Array<Installed> = []
  const licenses = new Map<string | undefined, License | undefined>()
  for (const plugin of catalog.all(plugins).values()) {
    const { id, version, origin, digest } = plugin
    const files = yield* readBase(digest, id)
    licenses.set(id, licenseOf(files) ?? recordedLicense(plugin))
    items.push({
      ...{ name: id, kind: "plugin", scope: "library", version, enabled: isPluginOn(catalog, id) },
      ...{
        source: sourceName(origin),
        digest,
        inspected: files.length > 0,
        ...examined(files, origin, licenses.get(id)),
      },
    })
  }
  for (const skill of catalog.all(skills).values()) {
    const { name, kind, digest, plugin } = skill
    const owner = plugin && catalog.get(plugins, plugin.id)
    const origin = owner ? within(owner.origin, plugin.path) : skill.origin
    const files = yield* readBase(digest, name)
    items.push({
      ...{ name, kind, scope: "library", plugin: plugin?.id, enabled: isEnabled(catalog, skill) },
      ...{ source: sourceOfSkill({ ...skill, origin }), digest, inspected: files.length > 0 },
      ...examined(files, origin, licenses.get(plugin?.id)),
    })
  }
  return items
})

const pinned = Effect.fnUntraced(function* (catalog: Catalog, project: Project, pin: Pin) {
  const [{ files, missing }, sha256] = [yield* filesInFolders(project, pin), yield* Sha256]
  const inspected = missing.length === 0
  const item = (files: ReadonlyArray<LoadedFile>, origin: Origin | undefined, inherited?: License) => ({
    ...({ scope: "project", enabled: true, inspected } as const),
    source: origin ? sourceName(origin, project.root) : "unknown",
    digest: inspected ? packFiles(sha256, files).digest : undefined,
    ...examined(files, origin, inherited),
  })
  // A lock does not give a plugin's licence, but the library may hold the same version.
  const held = pin.kind === "plugin" ? catalog.get(plugins, pin.name) : undefined
  const [own, other] = [pin.source, held?.origin].map(
    (origin) => origin && `${sourceName(origin, project.root)} ${origin.commit}`,
  )
  const license = licenseOf(files) ?? (own === other ? recordedLicense(held) : undefined)
  const members = (pin.skills ?? []).map(
    ({ name, path }): Installed => ({
      ...{ name, kind: "skill", plugin: pin.name },
      ...item(filesBelow(path, files), pin.source && within(pin.source, path), license),
    }),
  )
  return [{ name: pin.name, kind: pin.kind, ...item(files, pin.source, license) }, ...members]
})

const orderOf = ({ scope, plugin, name }: Installed) => [scope, plugin ?? name, plugin ? name : ""].join("\0")

export const report = operation({
  summary: "List what the library holds and the project pins, with sources, commits, licences and findings",
  access: "admin",
  input: Schema.Struct({ cwd }),
  output: Schema.Struct({
    project: Schema.optional(Schema.String),
    installed: Schema.Array(Installed),
    warnings: Schema.Array(Warning),
  }),
  errors: ["changed-meanwhile", "invalid-archive", "invalid-lock", "invalid-source", "name-taken", "unsafe-path"],
  run: Effect.fn("report")(function* ({ cwd }) {
    const [project, catalog] = [yield* projectAround(cwd), yield* currentCatalog]
    const pins = Arr.flatten(yield* Effect.forEach(project.pins.values(), (pin) => pinned(catalog, project, pin)))
    const unread = pins.filter(({ inspected, plugin }) => !inspected && !plugin).length
    const notInspected = {
      code: "not-inspected",
      message: `Files of ${count(unread, "pin")} are not in the project's folders, so licences and findings are incomplete.`,
      remedies: [remedy("write them", "install")],
    }
    return {
      project: project.lock && project.root,
      installed: [...(yield* inLibrary(catalog)), ...pins].sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1)),
      warnings: unread > 0 ? [notInspected] : [],
    }
  }),
})
