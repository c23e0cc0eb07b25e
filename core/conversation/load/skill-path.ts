/** How a plugin's skills name the plugin's own folder, and a skill its own. */
const PLUGIN_ROOT = /^\$\{?(?:[A-Z]+_)?PLUGIN_ROOT\}?(?:\/|$)/
const SKILL_ROOT = /^\$\{?(?:[A-Z]+_)?SKILL_DIR\}?(?:\/|$)/

/** A path as a skill in `folder` writes it, as a path from the root of its tree. Undefined if it leaves the tree. */
export const resolvePath = (folder: string, written: string): string | undefined => {
  const path = written.trim().replaceAll("\\", "/").normalize()
  if (/^(\/|[a-z]:\/)/i.test(path)) return undefined
  const whole = PLUGIN_ROOT.test(path) ? path.replace(PLUGIN_ROOT, "") : `${folder}/${path.replace(SKILL_ROOT, "")}`
  const parts: Array<string> = []
  for (const part of whole.split("/")) {
    if (part === "..") {
      if (parts.pop() === undefined) return undefined
    } else if (part !== "" && part !== ".") parts.push(part)
  }
  return parts.join("/")
}
