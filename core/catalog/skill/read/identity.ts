import { maxNameLength, toName } from "../name.js"
import type { Field } from "./field.js"
import type { Profile, Report } from "./problem.js"

const maxDescription = { default: 1024, spec: 1024, panelot: 500 }

const strictNames = {
  spec: {
    allows: (name: string) => toName(name) === name.normalize(),
    rule: "lower-case letters, digits and single inner hyphens",
  },
  panelot: {
    allows: (name: string) => /^[a-z0-9-]+$/.test(name) && name.length <= maxNameLength,
    rule: "a-z, 0-9 and hyphens",
  },
}

export interface Naming {
  readonly profile: Profile
  /** The skill's folder, if it has one of its own. */
  readonly folder?: string | undefined
  /** Names a skill that does not name itself. */
  readonly fallbackName: string
}

export const readName = (
  field: Field | undefined,
  { profile, folder, fallbackName }: Naming,
  report: Report,
): string => {
  const written = field?.text.trim() ?? ""
  const line = field?.line ?? 1
  const name = toName(written) || toName(fallbackName)
  if (written === "" && (name === "" || profile !== "default")) {
    report.error("missing-name", line, `The skill has no name. Add a line such as "name: ${name || "release-notes"}".`)
  } else if (name === "") {
    report.error("invalid-name", line, `The name "${written}" has no letter or digit. Choose another.`)
  } else if (profile !== "default" && !strictNames[profile].allows(written)) {
    report.error(
      "invalid-name",
      line,
      `The name "${written}" must be at most ${maxNameLength} of ${strictNames[profile].rule}.`,
    )
  } else if (profile === "spec" && folder !== undefined && folder.normalize() !== name) {
    report.error(
      "name-unlike-folder",
      line,
      `The name "${written}" must equal its folder's, "${folder}". Rename one of them.`,
    )
  } else if (written !== "" && written.normalize() !== name) {
    report.warning(
      "name-changed",
      line,
      `The name "${written}" is read as "${name}": a name is lower case, hyphenated and at most ${maxNameLength} long.`,
    )
  }
  return name
}

export const readDescription = (field: Field | undefined, profile: Profile, report: Report): string => {
  const description = field?.value === null ? "" : (field?.text.trim() ?? "")
  const complain = profile === "default" ? report.warning : report.error
  const line = field?.line ?? 1
  const limit = maxDescription[profile]
  if (description === "") {
    report.error(
      "missing-description",
      line,
      'The skill has no description. Add "description:" with what it does and when to use it.',
    )
  } else if (typeof field?.value === "object") {
    complain(
      "invalid-description",
      line,
      "YAML reads this description as a list or as fields, not as text. Put it in quotes.",
    )
  }
  const length = description.length > limit ? [...description].length : 0
  if (length > limit) {
    complain("long-description", line, `The description has ${length} characters. Shorten it to ${limit} or fewer.`)
  }
  return description
}
