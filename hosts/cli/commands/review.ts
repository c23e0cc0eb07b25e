import type { Command } from "commander"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { gainLines } from "../inspect/render.js"
import { examples } from "../options.js"
import { paintPatch } from "../patch.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

/** A name or a path can hold a line break, and so forge a line of the review. */
const oneLine = (text: string) => text.replace(/\s*\n/g, " ")

const renderList = ({ required, proposals }: OutputOf<"reviewList">) => {
  if (proposals.length === 0) return required ? "Nothing waits for review." : "This library does not require review."
  return table(
    ["id", "state", "proposer", "when", "change"],
    proposals.map(({ id, state, proposer, proposedAt, summary }) => [
      id,
      state,
      proposer,
      localTime(proposedAt),
      summary,
    ]),
  )
}

const outcomeOf = ({ id, state, stale, mayApprove, reviewer, reviewedAt, reason }: OutputOf<"reviewShow">) => {
  if (reviewedAt) return [`It was ${state} by ${reviewer}, ${localTime(reviewedAt)}${reason ? `: ${reason}` : "."}`]
  if (state === "stale") return [paint.yellow("It is stale, and has to be proposed again:"), ...stale.map(indented)]
  return [mayApprove ? `To approve it, run "skillbook review approve ${id}".` : "Someone else has to approve it."]
}

const indented = (line: string) => `  ${oneLine(line)}`

const renderOne = (proposal: OutputOf<"reviewShow">) => {
  const { id, digest, proposer, proposedAt, steps, files, gains } = proposal
  const byName = Object.values(Arr.groupBy(gains, ({ name }) => name))
  const news = gainLines(byName.map((gains) => ({ name: gains[0].name, gains }))).trimEnd()
  const patches = files.map(({ name, patch }, n) => {
    const heading = name === files[n - 1]?.name ? "" : `\n${paint.yellow(oneLine(name))}\n`
    return heading + paintPatch(patch)
  })
  return [
    `${paint.bold(`Proposal ${id}`)} by ${oneLine(proposer)}, ${localTime(proposedAt)}`,
    paint.dim(digest),
    ...steps.map(({ summary }) => indented(summary)),
    ...patches,
    "",
    news ? `What it can newly do:\n${news}` : "Inspection found nothing new in skills' files.",
    "",
    ...outcomeOf(proposal),
  ].join("\n")
}

export const register = (program: Command, cli: Cli): void => {
  const review = program
    .command("review")
    .description("read, approve and reject the changes that wait in a library that requires review")
    .addHelpText("after", examples("review list", "review show 3fa81c09b2d4", "review approve 3fa81c09b2d4"))

  review
    .command("list")
    .description("list the proposals that wait")
    .option("--all", "also those that were approved or rejected")
    .action(({ all }: { all?: boolean }) => cli.run(call("reviewList", { all }), renderList))

  review
    .command("show <id>")
    .description("show a proposal's diff, and what it can newly do")
    .action((id: string) => cli.run(call("reviewShow", { id }), renderOne))

  review
    .command("approve <id>")
    .description("make the change that someone else proposed")
    .option("--digest <digest>", "refuse unless it has this whole digest")
    .action((typed: string, { digest }: { digest?: string }) =>
      cli.run(call("reviewApprove", { id: typed, digest }), ({ id, proposer, steps }) =>
        [`Approved ${id}, which ${oneLine(proposer)} proposed:`, ...steps.map(({ summary }) => indented(summary))].join(
          "\n",
        ),
      ),
    )

  review
    .command("reject <id>")
    .description("close a proposal, or withdraw your own")
    .option("--reason <text>", "for the proposer to read")
    .action((typed: string, { reason }: { reason?: string }) =>
      cli.run(call("reviewReject", { id: typed, reason }), ({ id }) => `Rejected ${id}.`),
    )

  review
    .command("off")
    .description("stop requiring review; it needs the library's file or database, and no token will do")
    .action(() =>
      cli.runLocal(
        Effect.flatMap(
          Effect.promise(() => import("../../../core/review/queue.js")),
          ({ setReviewRule }) => setReviewRule(false),
        ),
        ({ changed }) => (changed ? "Changes no longer wait for review." : "This library does not require review."),
      ),
    )
}
