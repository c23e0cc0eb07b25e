/** Whether a path, relative to a skill's folder, is its SKILL.md. */
export const isEntry = (path: string): boolean => path.toLowerCase() === "skill.md"

/** The file that holds a skill's instructions. The usual spelling wins over others beside it. */
export const entryOf = <File extends { readonly path: string }>(files: ReadonlyArray<File>): File | undefined =>
  files.find((file) => file.path === "SKILL.md") ?? files.find((file) => isEntry(file.path))
