import { readWiring } from "../../catalog/plugin/wiring.js"
import { remedy, type Warning } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { addressOf, type Bundle, isShown } from "../plan/layout.js"
import type { AgentFolder } from "./form.js"
import { hookEvents } from "./gemini.js"

/** What of a plugin the readers of a folder cannot take, and what they will ask the user to approve. */
export const limitsAt = (bundle: Bundle, folder: AgentFolder): ReadonlyArray<Warning> => {
  const { kind, name, files, whole, layout, commands = [] } = bundle
  if (kind !== "plugin" || (!layout && !whole)) return []
  const [form, where] = [layout && folder.form, folder.path || addressOf(folder)]
  const { hooks, servers, subagents, others } = readWiring(whole ? files : [])
  const some = (n: number, noun: string) => (n > 0 ? [count(n, noun)] : [])
  const shown = commands.filter((path) => isShown(bundle)({ path })).length
  const hooksOn = (events: typeof hooks) =>
    events.length > 0 ? [`hooks on ${events.map(([event]) => event).join(", ")}`] : []
  const otherSettings = others.length > 0 ? ["other settings"] : []
  const lacking =
    form === "claude-plugin"
      ? []
      : form === "gemini-extension"
        ? [...hooksOn(hooks.filter(([event]) => !hookEvents.has(event))), ...otherSettings]
        : [
            ...some(shown, "command"),
            ...hooksOn(hooks),
            ...some(servers.length, "MCP server"),
            ...some(subagents.length, "subagent"),
            ...otherSettings,
          ]
  const approval =
    form === "claude-plugin" && folder.path !== ""
      ? `Claude Code loads plugin ${name} only once you have trusted this project there.`
      : form === "gemini-extension" && hooks.length + servers.length > 0
        ? `Gemini CLI may ask you to approve the hooks and MCP servers of ${name}, and to trust the folder that you work in.`
        : undefined
  const notTaken: Warning = {
    code: "not-taken",
    message: `Agents that read ${where} get the skills of ${name}, but cannot take its ${lacking.join("; ")}.`,
    ...(shown > 0 && form !== "gemini-extension" && { remedies: [remedy("serve its commands to them", "mcp")] }),
  }
  return [
    ...(lacking.length > 0 ? [notTaken] : []),
    ...(approval ? [{ code: "needs-approval", message: approval }] : []),
  ]
}
