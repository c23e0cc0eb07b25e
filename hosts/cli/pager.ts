import { spawnSync } from "node:child_process"

const usualPager = process.platform === "win32" ? "more" : "command -v less >/dev/null && exec less || exec more"

/** Shows text on the terminal: through the user's pager if it is longer than the screen. */
export const page = (text: string, screen: NodeJS.WriteStream): void => {
  const pager = process.env.PAGER ?? usualPager
  if (pager && text.split("\n").length >= screen.rows) {
    // As git sets it: keep colours, and leave the text on the screen.
    const env = { LESS: "FRX", ...process.env }
    const { status } = spawnSync(pager, { shell: true, env, input: text, stdio: ["pipe", screen, screen] })
    // 127 is the shell's status for a program that is not there.
    if (status !== 127) return
  }
  screen.write(text.endsWith("\n") ? text : `${text}\n`)
}
