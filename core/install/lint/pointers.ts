// What a Markdown file points to. Text that only looks like a pointer, in an example or as a placeholder, is left out.
import { fencesOf, lineAt, withUnixLines } from "../../catalog/skill/read/body.js"
import { decoded } from "../../source/address.js"

export interface Pointer {
  /** `link`: a Markdown link. `file`: a path in the text. `skill`: a name, or `<plugin>:<name>`. */
  readonly kind: "link" | "file" | "skill"
  readonly target: string
  readonly line: number
  /** Whether it starts at a variable for the plugin's root. */
  readonly fromPlugin: boolean
}

const inlineLink = /(?<!\\)\]\(\s*(?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,50}\)){1,500}))(?:\s+["'][^)]{0,500})?\)/g
const linkDefinition = /^ {0,3}\[[^\]^]{1,200}\]:\s+(?:<([^<>]+)>|(\S+))(?:\s+["'(].*)?\s*$/g
const rootVariable = /^(?:\$\{?\w{0,20}(?:PLUGIN_ROOT|SKILL_DIR)\}?|\{baseDir\})"?\//
const ownFile =
  /(?:(?:\$\{?\w{0,20}(?:PLUGIN_ROOT|SKILL_DIR)\}?|\{baseDir\})"?\/|(?<![\w/.~}>-])(?:\.\/)?(?:scripts|references|assets)\/)[^\s"'`()[\]|,;:#]{1,200}/g
const namedSkill =
  /\b(?:use|see|run|load|invoke|call|follow|to|with)\s+the\s+(?:[`*]{1,3}\/?([a-z][a-z\d-]{1,63})[`*]{1,3}|([a-z\d]{1,20}(?:-[a-z\d]{1,20}){1,6}))\s+skill\b(?![-/])/gi
const pluginSkill = /(?<![\w:.-]|\w\/)([a-z][a-z\d-]{1,63}:[a-z][a-z\d-]{0,62}[a-z\d])(?![\w:*<{-]|\.\w)/g

const placeholder = /[{}<>$*…[\]]|\.\.\.|path\/to\/|XXX|YYYY|NNN|(?:^|\/)(?:your|my|foo|bar|some)[-_.]/
const isExample = /\be\.g\.|\bfor (?:example|instance)\b|\bexamples?\W{0,4}:|\bsuch as\b|\bwould\b|[❌✅]/i
/** The line is about a file that is yet to be made, or that may not be there. */
const mayBeAbsent =
  /\b(?:creat|generat|writ|sav|add|mov|put|extract|output)(?:e|es|ed|s|ing)?\b|\bif\b.*\b(?:exists?|present|available|installed|has|have)\b/i

const saysWhere = /\bhttps?:\/\/|\b(?:skillbook|skills) add\b|\bplugin install\b/

const linksIn = (line: string) => {
  const prose = line.replace(/(`{1,3})[^`]*\1/g, "code")
  return [...prose.matchAll(inlineLink), ...prose.matchAll(linkDefinition)]
    .map(([, bracketed, plain]) => decoded((bracketed ?? plain ?? "").replace(/[#?].*/, "")))
    .filter((target) => !/^(?:[a-z][a-z\d+.-]*:|[/~]|www\.)/i.test(target) && /\.\w{1,8}$|\//.test(target))
}

const filesIn = (line: string, isCode: boolean) =>
  Array.from(line.replace(/\[[^[\]]{0,200}\]\([^)]{0,500}\)/g, "").matchAll(ownFile), ([path]) => path)
    // In an example, only a path from the skill's or the plugin's own folder is surely the skill's.
    .filter(
      (path) =>
        !isCode || rootVariable.test(path) || /^\s*(?:(?:python3?|bash|sh|node|uv run)\s+)?\.?\/?scripts\//.test(line),
    )
    .map((path) => path.replace(/[.*!?]{1,5}$/, ""))
    .filter((path) => /\.\w{1,8}$/.test(path))

const skillsIn = (line: string) =>
  [...line.matchAll(namedSkill), ...line.matchAll(pluginSkill)].map(([, marked, plain]) => marked ?? plain ?? "")

export function* pointersIn(markdown: string): Generator<Pointer> {
  const text = withUnixLines(markdown)
  const first = lineAt(text, fencesOf(text)?.body ?? 0)
  let fence: { readonly mark: string; readonly isShell: boolean } | undefined
  let inComment = false
  for (const [index, written] of text.split("\n").entries()) {
    if (index + 1 < first) continue
    const [, mark, language = ""] = /^[\s>]*(?:[-*] |\d+\. )?(`{3,}(?!.*`)|~{3,})\s*(\S*)/.exec(written) ?? []
    if (mark && !fence) fence = { mark, isShell: /^(?:bash|sh|shell|zsh|console)$/.test(language) }
    else if (mark && fence && language === "" && mark.startsWith(fence.mark)) fence = undefined
    if (mark || (fence && !fence.isShell)) continue
    if (!fence && /^\s*<!--/.test(written)) inComment = true
    const line = inComment ? "" : written
    if (written.includes("-->")) inComment = false
    const isSure = !isExample.test(line) && !mayBeAbsent.test(line.replace(/`[^`]*`|\S{0,200}\/\S*/g, ""))
    const found = [
      ["link", fence ? [] : linksIn(line)],
      ["file", isSure ? filesIn(line, fence !== undefined) : []],
      ["skill", isSure && !fence && !saysWhere.test(line) ? skillsIn(line) : []],
    ] as const
    for (const [kind, targets] of found) {
      for (const whole of targets) {
        const target = whole.replace(rootVariable, "")
        if (!placeholder.test(target))
          yield { kind, target, line: index + 1, fromPlugin: whole.includes("PLUGIN_ROOT") }
      }
    }
  }
}
