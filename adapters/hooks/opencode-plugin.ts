const AT_START = `
// It also has Skillbook sync in the background when opencode starts.
spawnSync(program, args, { input: JSON.stringify({ hook_event_name: "SessionStart" }), timeout: 5000 })
`

/** opencode has no hooks in its settings. This plugin passes on each use of its skill tool, and nothing of the result. */
export const opencodePlugin = (words: ReadonlyArray<string>): string => `\
// Written by Skillbook, which records each use of a skill.
import { spawnSync } from "node:child_process"

const [program, ...args] = ${JSON.stringify(words)}
${words.includes("--sync") ? AT_START : ""}
export const Skillbook = async ({ directory }) => ({
  "tool.execute.after": async ({ tool, sessionID, args: given }, output) => {
    if (tool !== "skill") return
    const use = { tool, sessionID, args: { name: given?.name }, folder: output?.metadata?.dir, cwd: directory }
    spawnSync(program, args, { input: JSON.stringify(use), timeout: 5000 })
  },
})
`

const withoutProgram = (text: string) =>
  text
    .replaceAll("\r\n", "\n")
    .replace(AT_START, "")
    .replace(/^const \[program.*$/m, "")

/** Whether it is as Skillbook wrote it, from wherever that was installed. */
export const isOpencodePlugin = (text: string): boolean => withoutProgram(text) === withoutProgram(opencodePlugin([]))
