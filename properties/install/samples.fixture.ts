import { expect } from "vitest"
import { writeZip } from "../../core/files/archive/write.js"
import { skillText } from "../support/scratch.js"

export type Files = Record<string, string | Uint8Array>

export const json = (value: unknown) => JSON.stringify(value, null, 2)

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]))

export const skillsNamed = (...names: string[]): Files =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)]))

export const ecosystem = (name: string, files: Files, manifest: object = {}): Files => ({
  ".claude-plugin/plugin.json": json({ name, ...manifest }),
  ...files,
})

export const marketplace = (...plugins: unknown[]): Files => ({ ".claude-plugin/marketplace.json": json({ plugins }) })

export const preset = { id: "review", name: "Review", base: { connectionId: "office", modelId: "large" } }

export const kitFiles: Files = {
  ...skillsNamed("triage"),
  "presets/review.json": json(preset),
  "sites/tracker.json": json([{ pattern: "*.tracker.test", prompt: "Cite ticket numbers." }]),
}

const kindOf = (path: string) =>
  path.endsWith("/SKILL.md")
    ? "skill"
    : path.startsWith("presets/")
      ? "preset"
      : path.startsWith("sites/")
        ? "site-instruction"
        : "other"

/** A plugin that declares exactly `files`. */
export const declared = (files: Files = kitFiles, manifest: object = {}): Files => ({
  ".codex-plugin/plugin.json": json({
    id: "desk-kit",
    name: "Desk kit",
    version: "1.0",
    assets: Object.keys(files).map((path) => ({ path, kind: kindOf(path) })),
    ...manifest,
  }),
  ...files,
})

export const zipOf = (files: Files, executable = (_path: string) => false) =>
  writeZip(
    Object.entries(files).map(([path, content]) => ({
      path,
      executable: executable(path),
      bytes: Buffer.from(content),
    })),
  )

export const namesOf = (items: ReadonlyArray<{ name: string }>) => items.map(({ name }) => name).sort()

export const idsOf = (items: ReadonlyArray<{ id: string }>) => items.map(({ id }) => id).sort()

export const pathsOf = (items: ReadonlyArray<{ path: string }>) => items.map(({ path }) => path).sort()

/** Matches a rejection by its code and some of its words. */
export const refusal = (code: string, words = "") => ({ code, message: expect.stringContaining(words) })
