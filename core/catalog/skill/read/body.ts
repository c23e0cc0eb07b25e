export const openingFence = /^\s*---[^\S\r\n]*(?:\r\n|\r|\n)/

/** Offsets of the frontmatter between its `---` lines, and of what follows the second. */
export const fencesOf = (text: string): { start: number; end: number; body: number } | undefined => {
  const start = openingFence.exec(text)?.[0].length
  if (start === undefined) return undefined
  const closingFence = /(?<=[\r\n])---[^\S\r\n]*(?:\r\n|\r|\n|$)/g
  closingFence.lastIndex = start
  const closing = closingFence.exec(text)
  return closing ? { start, end: closing.index, body: closingFence.lastIndex } : undefined
}

export const withUnixLines = (text: string): string => text.replace(/\r\n?/g, "\n")

/** The instructions of a SKILL.md, from their first line of text, and the same whichever system saved the file. */
export const bodyOf = (text: string): string =>
  withUnixLines(text.slice(fencesOf(text)?.body ?? 0)).replace(/^\s*\n/, "")

/** The line that `offset` is on, counting from 1. */
export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length
