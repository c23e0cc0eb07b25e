import type { Command } from "commander"
import { ALL_COMMANDS } from "./topics.js"

/** The shells keep no list of their own: each asks `skillbook completion --words` about the words typed so far. */
export const scripts = {
  bash: `_skillbook() {
  local IFS=$'\\n'
  COMPREPLY=($(skillbook completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _skillbook skillbook`,
  zsh: `#compdef skillbook
_skillbook() {
  local -a found
  found=(\${(f)"$(skillbook completion --words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _skillbook skillbook`,
  fish: `complete -c skillbook -a '(skillbook completion --words -- (commandline -opc)[2..] (commandline -ct) 2>/dev/null)'`,
}

/** Commands that take nothing but the names of skills, which are completed without building the program. */
export const TAKE_NAMES: ReadonlySet<string> = new Set(
  "show edit copy enable disable remove export load log diff restore purge link unlink update where revoke".split(" "),
)

export const startingWith =
  (typing: string) =>
  (words: ReadonlyArray<string>): string =>
    words.filter((word) => word.startsWith(typing)).join("\n")

export interface Candidates {
  readonly words: ReadonlyArray<string>
  /** Whether the name of a skill fits here. */
  readonly skills: boolean
}

/** What may follow the words before the one being typed. */
export const candidates = (program: Command, before: ReadonlyArray<string>, typing: string): Candidates => {
  let command = program
  for (const word of before) command = command.commands.find((sub) => sub.name() === word) ?? command
  const options = [...new Set([...command.options, ...program.options])]
  const open = options.find(({ long, short, required }) => required && [long, short].includes(before.at(-1) ?? ""))
  if (open) return { words: open.argChoices ?? [], skills: false }
  if (typing.startsWith("-"))
    return {
      words: [...options.flatMap(({ long, hidden }) => (long && !hidden ? [long] : [])), "--help"],
      skills: false,
    }
  const [argument] = command.registeredArguments
  return {
    words:
      command === program
        ? ALL_COMMANDS
        : [...command.commands.map((sub) => sub.name()), ...(argument?.argChoices ?? [])],
    skills: command.parent === program && command.name() !== "new" && /^names?$/.test(argument?.name() ?? ""),
  }
}
