import { Refused } from "../../kernel/errors.js"

export const MiB = 1024 * 1024

export interface Limits {
  readonly archiveBytes: number
  /** Counted on what really comes out, never on what an archive declares. */
  readonly unpackedBytes: number
  readonly files: number
}

/** For a declared plugin or a runnable package. */
export const packageLimits: Limits = { archiveBytes: 10 * MiB, unpackedBytes: 50 * MiB, files: 1_000 }

export const skillLimits = { unpackedBytes: 100 * MiB, files: 5_000 }

/** For a whole source, and so for an ecosystem plugin. */
export const collectionLimits: Limits = { archiveBytes: 256 * MiB, unpackedBytes: 1024 * MiB, files: 50_000 }

/** Folders and links cost time although they are not files, so entries of any kind have a bound too. */
export const maxEntries = (limits: Limits): number => limits.files * 4

/** Rounds up, so that a size just over a limit never reads as the limit itself. */
export const sizeText = (bytes: number): string => {
  const [unit, scale] = bytes >= 1024 * MiB ? ["GiB", 1024 * MiB] : bytes >= MiB ? ["MiB", MiB] : ["KiB", 1024]
  return bytes < 1024 ? `${bytes} bytes` : `${Math.ceil((bytes / scale) * 10) / 10} ${unit}`
}

const tooLarge = (message: string) => new Refused({ code: "too-large", message })

export const tooManyFiles = (subject: string, limit: number) =>
  tooLarge(`${subject} holds more than the limit of ${limit.toLocaleString("en")} files. Add a smaller part of it.`)

export const tooManyBytes = (subject: string, limit: number) =>
  tooLarge(`${subject} is larger than the limit of ${sizeText(limit)}. Leave out its largest files.`)

export const unpacksTooLarge = (subject: string, limit: number) =>
  tooLarge(`${subject} unpacks to more than the limit of ${sizeText(limit)}. Leave out its largest files.`)

/** Refuses files that are too many or too large. Sizes are known before anything is read. */
export const overLimits = (
  subject: string,
  files: ReadonlyArray<{ readonly size: number }>,
  limits: Omit<Limits, "archiveBytes"> = skillLimits,
): Refused<"too-large"> | undefined => {
  if (files.length > limits.files) return tooManyFiles(subject, limits.files)
  const bytes = files.reduce((sum, file) => sum + file.size, 0)
  return bytes > limits.unpackedBytes ? tooManyBytes(subject, limits.unpackedBytes) : undefined
}
