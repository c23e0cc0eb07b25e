import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, join, resolve, sep } from "node:path"
import type { Base, HomePath } from "../../core/delivery/agents/agents.js"
import { LOCK_FILE } from "../../core/delivery/lock/pin.js"
import { below, isPlainPath, joined } from "../../core/delivery/paths.js"
import type { InstallPath } from "../../core/delivery/port.js"
import { lastPart, parentOf } from "../../core/files/tree/path.js"
import { Refused } from "../../core/kernel/errors.js"
import { unlessAbsent } from "./attempt.js"

export type Environment = Readonly<Record<string, string | undefined>>

const slashed = (path: string) => path.replaceAll(sep, "/")

const homeOf = (env: Environment): string => (sep === "\\" ? env.USERPROFILE : env.HOME) || homedir()

type Locate = (env: Environment, home: string) => string

const bases: Readonly<Record<string, Locate>> = {
  "~": (_, home) => home,
  $config: (env, home) => env.XDG_CONFIG_HOME || join(home, ".config"),
  $state: (env, home) => env.XDG_STATE_HOME || join(home, ".local", "state"),
  $claude: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  $claudeSettings: (env, home) => env.CLAUDE_CONFIG_DIR || home,
  $codex: (env, home) => env.CODEX_HOME || join(home, ".codex"),
  $gemini: (env, home) => env.GEMINI_CLI_HOME || home,
  $autohand: (env, home) => env.AUTOHAND_HOME || join(home, ".autohand"),
  $grok: (env, home) => env.GROK_HOME || join(home, ".grok"),
  $hermes: (env, home) => env.HERMES_HOME || join(home, ".hermes"),
  $sarvam: (env, home) => env.SARVAM_HOME || join(home, ".sarvam"),
  $vibe: (env, home) => env.VIBE_HOME || join(home, ".vibe"),
  // It has had three names.
  $openclaw: (_, home) =>
    join(home, [".openclaw", ".clawdbot", ".moltbot"].find((name) => existsSync(join(home, name))) ?? ".openclaw"),
} satisfies Record<Base, Locate>

export const homePath = (env: Environment, path: HomePath): string => {
  const [home, [base = "", ...rest]] = [homeOf(env), path.split("/")]
  return slashed(resolve(bases[base]?.(env, home) ?? home, ...rest))
}

/** A symlink is followed even if what it names has yet to be made. */
export const realPath = (path: string): string => {
  const real = dirname(path) === path ? realpathSync.native(path) : unlessAbsent(() => realpathSync.native(path))
  if (real !== undefined) return slashed(real)
  const folder = realPath(dirname(path))
  return unlessAbsent(() => lstatSync(path))?.isSymbolicLink()
    ? realPath(resolve(folder, readlinkSync(path)))
    : slashed(join(folder, basename(path)))
}

export const projectOf = (env: Environment, folder: string): string => {
  const start = realPath(resolve(folder))
  const home = realPath(homeOf(env))
  // A repository of dotfiles in the home folder does not make everything below it one project.
  for (let at = start; at !== home && at !== dirname(at); at = dirname(at)) {
    if ([LOCK_FILE, "skills-lock.json", ".git"].some((mark) => existsSync(join(at, mark)))) return at
  }
  return start
}

const confinedFolder = (root: string, folder: string) => {
  const real = realPath(join(root, folder))
  const inside = below(root, real)
  if (inside === "" || (inside && isPlainPath(inside))) return real
  const reason =
    folder === ""
      ? "but was a real folder when skills were linked there. Move it back and unlink them; then move it and link again."
      : `which is no place for skills in ${root}. Make it a real folder.`
  throw new Refused({ code: "unsafe-path", message: `${join(root, folder)} leads to ${real}, ${reason}` })
}

/**
 * The real path of a place, once the folder it is in has been found to be inside its root.
 * `checked` holds the folders that this piece of work has looked at already.
 */
export const confined = ({ root, path }: InstallPath, checked = new Map<string, string>()): string => {
  const [folder, name] = [parentOf(path), lastPart(path)]
  if (!isPlainPath(name)) throw new Refused({ code: "unsafe-path", message: `${path} is no place for a skill.` })
  const key = `${root}\0${folder}`
  const real = checked.get(key) ?? confinedFolder(root, folder)
  checked.set(key, real)
  return joined(real, name)
}
