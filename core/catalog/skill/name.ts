export const maxNameLength = 64

const clipped = (name: string, length: number) => name.slice(0, length).replace(/-*[\ud800-\udbff]?$/, "")

/** A lower-case, hyphenated name that keeps letters of any script. Empty if the text has no letter or digit. */
export const toName = (text: string): string => {
  if (text.length <= maxNameLength && /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(text)) return text
  const words = text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toLowerCase()
    .normalize()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  return clipped(words?.join("-") ?? "", maxNameLength)
}

export const withSuffix = (name: string, n: number): string => `${clipped(name, maxNameLength - `-${n}`.length)}-${n}`
