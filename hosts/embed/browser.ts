import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { browserSources } from "../../adapters/http/browser-sources.js"
import { portableSha256 } from "../../adapters/sha256/portable.js"
import { domains } from "../../core/app/domains.js"
import { operations } from "../../core/app/operations.js"
import type { Services } from "../../core/app/services.js"
import { withoutHostFeatures } from "../../core/app/services.js"
import { Skillbook } from "../../core/app/skillbook.js"
import { type Builtin, readBuiltins } from "../../core/catalog/skill/builtins.js"
import { Caller } from "../../core/kernel/caller.js"
import type { Failed, SkillbookError } from "../../core/kernel/errors.js"
import { libraryLayer } from "../../core/ledger/library.js"
import type { Store } from "../../core/ledger/store/port.js"
import type { GitHubSettings } from "../../core/source/github/github-api.js"
import { type OpenSkillbook, openWith } from "./open.js"

export * from "./exports.js"
export type { OpenSkillbook }

export interface Options {
  readonly store: Layer.Layer<Store, Failed>
  /** The host's own read-only skills. */
  readonly builtins?: ReadonlyArray<Builtin> | undefined
  /** Recorded with each change. */
  readonly host?: string | undefined
  readonly who?: string | undefined
  /** A token for private repositories, or the addresses of another GitHub. */
  readonly github?: Partial<GitHubSettings> | undefined
}

/** The `Skillbook` service, and the services under it. */
export const skillbookLayer = (options: Options): Layer.Layer<Skillbook | Services, SkillbookError> =>
  Skillbook.layer.pipe(
    Layer.provideMerge(
      Layer.mergeAll(
        Layer.unwrapEffect(
          Effect.map(readBuiltins(options.builtins ?? []), (builtins) =>
            libraryLayer(domains, options.builtins?.length ? builtins : undefined),
          ),
        ),
        Layer.succeedContext(withoutHostFeatures),
        Layer.succeed(Caller, { actor: { who: options.who ?? "user", host: options.host ?? "browser" } }),
        browserSources(options.github),
      ),
    ),
    Layer.provideMerge(Layer.merge(options.store, portableSha256)),
  )

export const openSkillbook = (options: Options): Promise<OpenSkillbook> => openWith(operations, skillbookLayer(options))
