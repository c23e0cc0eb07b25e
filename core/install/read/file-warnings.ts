import type { LoadedFile } from "../../files/tree/tree.js"
import type { Warning } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { join } from "../discover/listing.js"

/** Git LFS itself takes no larger file for a pointer. */
export const maxPointerBytes = 1023

export const isLfsPointer = ({ bytes }: LoadedFile): boolean =>
  bytes.length <= maxPointerBytes && /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n/.test(textOf(bytes))

export const lfsAdvice = "Fetch the content with Git LFS in a clone, and add that folder."

const deviceName = /^(?:con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(?:\.|$)/i

const fitsWindows = (name: string) => !deviceName.test(name) && !/[<>:"|?*\p{Cc}]|[. ]$/u.test(name)

/** Up to five paths, for a message. */
export const somePaths = (paths: ReadonlyArray<string>): string =>
  paths.slice(0, 5).join(", ") + (paths.length > 5 ? ` and ${paths.length - 5} more` : "")

/** Warns of files in `folder` that will not work as their author meant. A skill's `name` will name a folder too. */
export const fileWarnings = (folder: string, files: ReadonlyArray<LoadedFile>, name = ""): ReadonlyArray<Warning> => {
  const pathsOf = (test: (file: LoadedFile) => boolean) => files.filter(test).map(({ path }) => join(folder, path))
  const pointers = pathsOf(isLfsPointer)
  const unfit = [
    ...(fitsWindows(name) ? [] : [`the skill ${name}`]),
    ...pathsOf(({ path }) => !path.split("/").every(fitsWindows)),
  ]
  const warnings: Array<Warning> = []
  if (pointers.length > 0) {
    const message = `A Git LFS pointer stands in place of the content of ${somePaths(pointers)}. ${lfsAdvice}`
    warnings.push({ code: "lfs-pointer", message })
  }
  if (unfit.length > 0) {
    const message = `Windows cannot hold the name of ${somePaths(unfit)}. Rename it to use it there.`
    warnings.push({ code: "windows-name", message })
  }
  return warnings
}
