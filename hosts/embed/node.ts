import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { nodeSha256 } from "../../adapters/sha256/node.js"
import { operations } from "../../core/app/operations.js"
import { Runnables } from "../../core/app/runnables.js"
import type { Services } from "../../core/app/services.js"
import { Skillbook } from "../../core/app/skillbook.js"
import { type Builtin, readBuiltins } from "../../core/catalog/skill/builtins.js"
import type { SkillbookError } from "../../core/kernel/errors.js"
import { runnableOperations } from "../../core/runnable/operations.js"
import { loggedText } from "../node/command-line.js"
import { type NodeOptions, nodeLayer } from "../node/layer.js"
import { type OpenSkillbook as Open, openWith } from "./open.js"

export * from "./exports.js"
export { Runnables, runnableOperations }

const nodeOperations = { ...operations, ...runnableOperations }

/** On Node the library can also run skills. */
export type OpenSkillbook = Open<typeof nodeOperations>

export interface Options extends Partial<Omit<NodeOptions, "builtins">> {
  /** The host's own read-only skills. */
  readonly builtins?: ReadonlyArray<Builtin> | undefined
}

/** The `Skillbook` and `Runnables` services, and the services under them. */
export const skillbookLayer = (options: Options = {}): Layer.Layer<Skillbook | Runnables | Services, SkillbookError> =>
  readBuiltins(options.builtins ?? []).pipe(
    Effect.provide(nodeSha256),
    Effect.map((builtins) =>
      nodeLayer({ host: "embedded", ...options, builtins: options.builtins?.length ? builtins : undefined }),
    ),
    Layer.unwrapEffect,
    (services) => Layer.provideMerge(Layer.merge(Skillbook.layer, Runnables.layer), services),
  )

/** Effect's own logger writes to standard output, which belongs to the embedder. */
const processWarnings = Logger.replace(
  Logger.defaultLogger,
  Logger.make(({ message }) => process.emitWarning(loggedText(message), "SkillbookWarning")),
)

export const openSkillbook = (options: Options = {}): Promise<OpenSkillbook> =>
  openWith(nodeOperations, Layer.merge(skillbookLayer(options), processWarnings))
