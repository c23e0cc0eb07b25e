export interface FilePatch {
  readonly path: string
  /** Empty where `path` is a sentence about a file that has no lines to compare. */
  readonly lines: Array<string>
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/

/** Splits a diff of several files. Hunks are counted out, so no line of a skill passes for a file's header. */
export const patchesIn = (diff: string): ReadonlyArray<FilePatch> => {
  const patches: Array<FilePatch> = []
  let [left, before] = [0, ""]
  for (const line of diff.split("\n")) {
    const hunk = left === 0 && HUNK.exec(line)
    if (hunk || left > 0 || line.startsWith("\\")) patches.at(-1)?.lines.push(line)
    else if (line.startsWith("--- ")) before = line.slice("--- a/".length)
    else if (line === "+++ /dev/null") patches.push({ path: before, lines: [] })
    else if (line !== "") patches.push({ path: line.replace(/^\+\+\+ b\//, ""), lines: [] })
    if (hunk) left = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1)
    else if (left > 0 && !line.startsWith("\\")) left -= line.startsWith(" ") ? 2 : 1
  }
  return patches
}
