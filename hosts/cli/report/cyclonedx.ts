import type { OutputOf } from "../../../core/app/client.js"

type Item = OutputOf<"report">["installed"][number]

/** CycloneDX takes an `id` only from the SPDX list. Any other licence is given by `name`. */
const SPDX_IDS = [
  ...["MIT", "Apache-2.0", "ISC", "BSD-2-Clause", "BSD-3-Clause", "MPL-2.0", "Unlicense", "CC0-1.0", "CC-BY-4.0"],
  ...["CC-BY-SA-4.0", "GPL-2.0-only", "GPL-3.0-only", "GPL-3.0-or-later", "LGPL-3.0-only", "AGPL-3.0-only"],
]

const refOf = ({ scope, kind, name }: Pick<Item, "scope" | "kind" | "name">) => `${scope}:${kind}:${name}`

const purlOf = ({ origin, commit }: Item) => {
  if (origin?.kind !== "github") return undefined
  const encoded = (path: string) => path.toWellFormed().split("/").map(encodeURIComponent).join("/")
  return `pkg:github/${encoded(origin.location.toLowerCase())}${commit ? `@${commit}` : ""}${origin.path ? `#${encoded(origin.path)}` : ""}`
}

const propertiesOf = ({ kind, scope, enabled, source, origin, commit, license, inspected, findings }: Item) =>
  [
    ...Object.entries({ kind, scope, enabled, source, ref: origin?.ref, commit, license, inspected }),
    ...findings.map(({ severity, code, path, line, message }) => [
      "finding",
      `${severity} ${code} ${path}:${line}: ${message}`,
    ]),
  ].flatMap(([name, value]) => (value === undefined ? [] : [{ name: `skillbook:${name}`, value: String(value) }]))

const componentOf = (item: Item) => {
  const { name, plugin, version, commit, digest, license } = item
  return {
    type: "library",
    "bom-ref": refOf(item),
    group: plugin,
    name,
    version: version ?? commit,
    purl: purlOf(item),
    hashes: digest && [{ alg: "SHA-256", content: digest.replace("sha256:", "") }],
    licenses:
      license === "unknown"
        ? undefined
        : [{ license: SPDX_IDS.includes(license) ? { id: license } : { name: license } }],
    properties: propertiesOf(item),
  }
}

/** It has no time or serial number, so the same content gives the same document. */
export const asCycloneDx = (items: ReadonlyArray<Item>, version: string) => ({
  bomFormat: "CycloneDX",
  specVersion: "1.6",
  version: 1,
  metadata: { tools: { components: [{ type: "application", name: "skillbook", version }] } },
  components: items.map(componentOf),
})
