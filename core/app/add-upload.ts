import * as Effect from "effect/Effect"
import { overLimits, packageLimits } from "../files/tree/limits.js"
import { stageAgreed } from "../install/install.js"
import { type Asking, type Choice, noAnswers, Questions } from "../install/questions.js"
import { isRunnablePackage } from "../runnable/package/read-package.js"
import { recording } from "../source/partial-upload.js"
import type { OpenSource } from "../source/sources.js"
import { planFor } from "./add-from.js"
import type { AddInput } from "./add-input.js"

const selectionOf = (picked: ReadonlyArray<Choice>) => ({
  skills: picked.flatMap(({ kind, name, plugin }) => (kind !== "skill" ? [] : plugin ? `${plugin}:${name}` : name)),
  plugins: picked.flatMap(({ kind, name }) => (kind === "skill" ? [] : name)),
})

/** The input with the answers to what an add asks before it meets the library. A server can ask nothing. */
const answered = Effect.fnUntraced(function* (source: OpenSource, input: AddInput) {
  if (input.dryRun || input.list) return input
  const questions = yield* Questions
  let answers = input
  const note = (more: AddInput) => {
    answers = { ...answers, ...more }
  }
  const noting: Asking = {
    ...questions,
    pick: (choices, refusal) => Effect.tap(questions.pick(choices, refusal), (picked) => note(selectionOf(picked))),
    whole: (wired) => Effect.tap(questions.whole(wired), (whole) => note({ whole })),
    scripts: (carriers, refusal) => Effect.tap(questions.scripts(carriers, refusal), (scripts) => note({ scripts })),
  }
  yield* planFor(source, input).pipe(
    Effect.flatMap(({ plan }) => stageAgreed(plan, input)),
    Effect.provideService(Questions, noting),
  )
  return answers
})

/** An add of a source that only this machine can read, as an add that a server can carry out. */
export const asUpload = Effect.fn("asUpload")(function* (source: OpenSource, asked: AddInput) {
  const { tree, upload } = recording(source.tree)
  const isPackage = yield* isRunnablePackage(tree)
  const { source: _source, ref: _ref, ...input } = isPackage ? asked : yield* answered(source, asked)
  const [file] = source.lone ? source.tree.files : []
  if (file) return { ...input, upload: { name: `${tree.name}/${file.path}`, bytes: yield* file.read } }
  // The reading that the server will do shows which files it needs.
  if (isPackage)
    yield* overLimits(tree.name, tree.files, packageLimits) ?? Effect.all(tree.files.map(({ read }) => read))
  else yield* Effect.provideService(planFor({ ...source, tree }, input), Questions, noAnswers)
  return { ...input, upload: upload() }
})
