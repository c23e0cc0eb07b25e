// What a server offers besides `servedOperations`, to its own user when nobody else can reach it. No input names a
// folder but a project that the library has pins in; the others are the agents' own, and those that are linked already.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { cwd, Flag, Names } from "../delivery/agents/destination.js"
import { knownProjects } from "../delivery/lock/known-projects.js"
import { Reviewed } from "../delivery/update/reviewed.js"
import { Denied } from "../kernel/errors.js"
import { folderOperations } from "./folder-operations.js"

const requireKnown = Effect.fnUntraced(function* (project: string) {
  if ((yield* knownProjects).includes(project)) return
  const message = `${project} is not a project that this library has pins in.`
  return yield* new Denied({ code: "forbidden", message, facts: { project } })
})

interface Runs<Input, A, E, R> {
  readonly run: (input: Input) => Effect.Effect<A, E, R>
}

/** The same operation with fewer inputs, for the user's own folders. */
const forUser = <Operation, Input, Json, A, E, R>(
  operation: Operation & Runs<NoInfer<Input> & { readonly global: true }, A, E, R>,
  input: Schema.Schema<Input, Json>,
) => ({ ...operation, input, run: (given: Input) => operation.run({ ...given, global: true }) })

/** The same, or for the known project that `cwd` is. */
const forUserOrProject = <Operation, Input extends { readonly cwd?: string | undefined }, Json, A, E, R>(
  operation: Operation & Runs<NoInfer<Input> & { readonly global?: true }, A, E, R>,
  input: Schema.Schema<Input, Json>,
) => ({
  ...operation,
  input,
  run: (given: Input) =>
    given.cwd === undefined
      ? operation.run({ ...given, global: true })
      : Effect.zipRight(requireKnown(given.cwd), operation.run(given)),
})

const { agents, links, repair, status, link, unlink, adopt, install, update, sync, syncStatus } = folderOperations
const names = Schema.Array(Schema.String)
const scripts = Schema.optional(ScriptConsent)

export const homeOperations = {
  agents,
  links,
  repair,
  syncStatus,
  sync: { ...sync, input: Schema.Struct({}) },
  status: forUserOrProject(status, Schema.Struct({ cwd })),
  link: forUser(link, Schema.Struct({ names, agents: Names, force: Flag })),
  unlink: forUser(unlink, Schema.Struct({ names, agents: Names, force: Flag })),
  adopt: forUserOrProject(adopt, Schema.Struct({ names, cwd, scripts })),
  install: forUserOrProject(install, Schema.Struct({ cwd: Schema.String, scripts, force: Flag, whole: Flag })),
  update: forUser(
    update,
    Schema.Struct({
      names: Names,
      dryRun: Flag,
      reviewed: Schema.optional(Schema.Array(Reviewed)),
      scripts,
      whole: Flag,
      keepGoing: Flag,
    }),
  ),
}
