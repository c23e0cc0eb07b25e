import type { Tree, TreeFile } from "../files/tree/tree.js"

/** What an upload is called when it came from standard input. */
export const STDIN = "stdin"

/** One Markdown file as a skill: `pdf.md`, `pdf.SKILL.md` and `pdf/SKILL.md` are all called `pdf`. Others name themselves. */
export const loneTree = (path: string, { size, read }: Pick<TreeFile, "size" | "read">): Tree => {
  const [file = "", folder = ""] = path.split(/[/\\]/).reverse()
  const name = path === STDIN ? "" : file.replace(/((^|\.)skill)?\.(md|markdown|txt)$/i, "") || folder
  return { name, files: [{ path: "SKILL.md", size, executable: false, read }], unsafe: [] }
}
