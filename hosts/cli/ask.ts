import * as Effect from "effect/Effect"
import { Refused } from "../../core/kernel/errors.js"
import type { Cli } from "./cli.js"
import { inert } from "./terminal.js"

type Prompts = typeof import("@clack/prompts")

const isAnswer = <A>(answer: A): answer is Exclude<A, symbol> => typeof answer !== "symbol"

/** Asks on the terminal; pass `output` on to the prompt. Cancelling ends the command, and nothing is changed. */
export const ask = <A>(cli: Cli, prompt: (prompts: Prompts, output: NodeJS.WriteStream) => Promise<A>) =>
  Effect.promise(async () => {
    cli.progress.clear()
    return prompt(await import("@clack/prompts"), process.stderr)
  }).pipe(Effect.flatMap((answer) => (isAnswer(answer) ? Effect.succeed(answer) : Effect.interrupt)))

/** Goes on only with --yes, or with a yes on the terminal. */
export const confirm = Effect.fnUntraced(function* (cli: Cli, yes: boolean | undefined, question: string) {
  if (yes) return
  if (!cli.interactive) {
    const message = `${question}\nConfirm with --yes. Nothing was changed.`
    return yield* new Refused({ code: "needs-confirmation", message })
  }
  const agreed = yield* ask(cli, (prompts, output) =>
    prompts.confirm({ message: inert(question), initialValue: false, output }),
  )
  if (!agreed) return yield* Effect.interrupt
})
