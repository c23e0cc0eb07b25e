import * as Effect from "effect/Effect"
import { type Asking, noAnswers, Questions } from "../../../core/install/questions.js"
import { ask } from "../ask.js"
import type { Cli } from "../cli.js"
import { askAboutFindings } from "../inspect/render.js"
import { inert } from "../terminal.js"

const oneLine = (text: string, most: number) => {
  const line = inert(text).replace(/\s+/g, " ")
  return line.length > most ? `${line.slice(0, Math.max(most - 1, 0))}…` : line
}

const unattended: Asking = {
  ...noAnswers,
  // Few commands take a plugin whole, so the others do not load the code for folders.
  agreed: (digests) =>
    Effect.flatMap(
      Effect.promise(() => import("../folders/agreement.js")),
      ({ agree }) => agree(digests),
    ),
}

const onTerminal = (cli: Cli, yes: boolean): Asking => ({
  ...unattended,
  ...(!yes && { findings: askAboutFindings(cli) }),
  pick: (load) =>
    Effect.gen(function* () {
      const choices = yield* load
      const options = choices.map(({ kind, name, description, plugin }, value) => ({
        value,
        label: oneLine(
          kind === "skill"
            ? plugin
              ? `  ${name} (in ${plugin})`
              : name
            : `${name} (${kind === "remote" ? "remote plugin" : kind})`,
          80,
        ),
        hint: description && oneLine(description, process.stderr.columns - name.length - (plugin?.length ?? 0) - 36),
      }))
      const message = "What do you want to add?"
      const picked = yield* ask(cli, (prompts, output) =>
        prompts.autocompleteMultiselect({ message, options, required: true, maxItems: 12, output }),
      )
      return choices.filter((_, index) => picked.includes(index))
    }),

  scripts: (carriers) =>
    ask(cli, (prompts, output) => {
      const lines = carriers.flatMap(({ name, scripts }) => [
        oneLine(name, 200),
        ...scripts.map((path) => `  ${oneLine(path, 1024)}`),
      ])
      prompts.log.warn(["These carry scripts, which Skillbook never runs but an agent may:", ...lines].join("\n"), {
        output,
      })
      const options = [
        { value: "drop" as const, label: "Leave them out" },
        { value: "keep" as const, label: "Keep them" },
      ]
      return prompts.select({ message: "What about the scripts?", options, output })
    }),

  whole: (load) =>
    Effect.flatMap(load, (wired) =>
      wired.length === 0
        ? Effect.succeed(false)
        : ask(cli, (prompts, output) => {
            // A command is never cut short, as its end may be what matters.
            const full = (text: string) => inert(text).replaceAll("\n", "\\n")
            const lines = wired.flatMap(({ name, lines }) => [full(name), ...lines.map((line) => `  ${full(line)}`)])
            prompts.log.warn(["Agents would run these on your computer:", ...lines].join("\n"), { output })
            return prompts.confirm({
              message: "Take the hooks, MCP servers and subagents?",
              initialValue: false,
              output,
            })
          }),
    ),

  conflicts: ({ details = [], remedies = [] }) =>
    ask(cli, (prompts, output) => {
      prompts.log.warn(details.map(({ note }) => oneLine(note, 1024)).join("\n"), { output })
      // The refusal offers only the answers that would work. Overwriting comes last, so Enter never chooses it.
      const options = (["rename", "skip", "overwrite"] as const).flatMap((value) =>
        remedies
          .filter(({ input }) => input.onConflict === value)
          .map(({ purpose }) => ({ value, label: purpose.replace(/^./, (first) => first.toUpperCase()) })),
      )
      return prompts.select({ message: "What about the conflicts?", options, output })
    }),
})

/** Lets work ask its questions, where there is a person to answer. */
export const asking = <A, E, R>(cli: Cli, work: Effect.Effect<A, E, R>, yes = false) =>
  Effect.provideService(work, Questions, cli.interactive ? onTerminal(cli, yes) : unattended)
