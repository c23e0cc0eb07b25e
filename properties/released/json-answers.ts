import { join } from "node:path"
import { newUser, root } from "../support/cli.js"
import { write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"

/** The path and type of every field in a value. */
function* fieldsOf(value, at) {
  if (value !== null) yield `${at}: ${Array.isArray(value) ? "list" : typeof value}`
  if (Array.isArray(value)) for (const item of value) yield* fieldsOf(item, `${at}[]`)
  else if (value && typeof value === "object") {
    for (const [key, field] of Object.entries(value)) yield* fieldsOf(field, `${at}.${key}`)
  }
}

const kit = (version) => ({
  "kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit", version, description: "A kit." }),
  "kit/skills/plan/SKILL.md": skillText("plan", `Plan ${version}.`),
  "kit/commands/ship.md": "Ship $ARGUMENTS.\n",
  "kit/hooks/hooks.json": "{}",
  "kit/presets/writer.json": JSON.stringify({
    id: "writer",
    name: "Writer",
    base: { connectionId: "c", modelId: "m" },
  }),
  "kit/sites/shop.json": JSON.stringify({ "shop.test": "Be brief." }),
})
const site = "panelot:\n  sites: [shop.test]\n  auto_suggest: true\n  variables: [{ key: tone, default: dry }]\n"

/** One use of every command. A function changes files between two of them. */
const steps = (source, project) => [
  `add ${source}/kit --list`,
  `add ${source}/kit`,
  `add ${source}/notes`,
  `add ${source}/tool`,
  `add ${source}/other/notes`,
  `add ${source}/other/notes --on-conflict rename`,
  `add ${source}/tool --scripts drop -a codex`,
  `new mine -f ${source}/mine.md`,
  `edit mine -f ${source}/edited.md`,
  "copy mine spare",
  "disable spare",
  "enable spare",
  "remove spare",
  "list",
  "list --at 2",
  "show notes",
  "show absent",
  "no-such-command",
  "export notes --out out.md",
  `validate ${source}/bad`,
  "plugin list",
  "plugin show kit",
  "plugin disable kit",
  "plugin enable kit",
  "plugin featured",
  `plugin pack ${source}/notes --id pack --out pack.zip`,
  () => Object.entries(kit("2")).map(([path, text]) => write(source, path, text)),
  "plugin upgrade kit",
  "preset list",
  "preset show kit:writer",
  "preset copy kit:writer own",
  "preset remove own",
  "site add docs.test Cite.",
  "site list",
  "site copy kit:shop.test",
  "site remove docs.test",
  "prompt-server add prompts no-such-program",
  "prompt-server list",
  "prompt-server remove prompts",
  "index --url https://shop.test --thread t",
  "load notes --thread t",
  "search notes",
  "suggest https://shop.test",
  "commands",
  "command /ship --thread t",
  "thread fork t u",
  "thread reset u",
  "thread list",
  "thread show t",
  "stats",
  "link notes kit -a claude-code",
  "link mine -g -a claude-code",
  () => write(project, ".claude/skills/notes/extra.md", "Mine.\n"),
  () => write(project, ".claude/skills/loose/SKILL.md", skillText("loose")),
  "status",
  "install --check",
  "adopt",
  "install",
  () => write(source, "notes/SKILL.md", skillText("notes", "Newer.", site)),
  "outdated notes",
  "update notes --dry-run",
  "update notes -y",
  // For the symlinks in the log. The first release has no such flag, and no other layout.
  (user) => user.run(["link", "kit", "--flat"]),
  "unlink kit",
  "diff mine",
  "undo",
  "restore mine --to 7",
  "purge spare --dry-run",
  "purge spare -y",
  "plugin remove kit",
  `add ${join(root, "docs/examples/bar-chart")}`,
  "runnables",
  "invoke demo/bar-chart --input {}",
  "trust demo/bar-chart --unconfined -y",
  'invoke demo/bar-chart --input {"rows":[{"name":"a","n":1}]}',
  'chain demo/bar-chart --input {"rows":[{"name":"a","n":1}]}',
  "untrust demo/bar-chart",
  "keygen",
  "token",
  "token create reader",
  "token list",
  "token revoke reader",
  "mcp --setup cursor",
  "log --limit 0",
  "verify",
  "rebuild",
  "backup --out library.backup",
  "restore-backup library.backup --store restored.db",
]

/** The exit status and the fields of each command's answer under --json. */
export const jsonAnswers = async (bin) => {
  const user = newUser({}, bin)
  const source = scratch({
    ...kit("1"),
    "notes/SKILL.md": skillText("notes", "Notes.", site),
    "other/notes/SKILL.md": skillText("notes", "Others."),
    "tool/SKILL.md": skillText("tool"),
    "tool/run.sh": "#!/bin/sh\n",
    "bad/SKILL.md": "---\nname: bad\n---\n",
    "mine.md": skillText("mine"),
    "edited.md": skillText("mine", "Edited."),
  })
  const lines = []
  for (const step of steps(source, user.cwd)) {
    if (typeof step === "function") {
      await step(user)
      continue
    }
    const { status, stdout } = await user.run(["--json", ...step.split(" ")])
    const [label, answer] = [step.replaceAll(source, "SOURCE").replace(join(root, "docs"), "docs"), JSON.parse(stdout)]
    lines.push(
      `${label} ends with ${status}${answer.error?.code ? ` (${answer.error.code})` : ""}`,
      ...fieldsOf(answer, `${label} `),
    )
  }
  return lines
}
