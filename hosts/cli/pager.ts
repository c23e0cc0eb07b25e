import { spawnSync } from "node:child_process"

/** Shows text on the terminal: through the user's pager if it is longer than the screen. */
export const page = (text: string, screen: NodeJS.WriteStream): void => {
  const pager = process.env.PAGER ?? (process.platform === "win32" ? "more" : "less")
  if (pager && text.split("\n").length >= screen.rows) {
    // As git sets it: keep colours, and leave the text on the screen.
    const env = { LESS: "FRX", ...process.env }
    const { status } = spawnSync(pager, { shell: true, env, input: text, stdio: ["pipe", screen, "ignore"] })
    // 127 is the shell's word that there is no such program.
    if (status !== 127) return
  }
  screen.write(text.endsWith("\n") ? text : `${text}\n`)
}
