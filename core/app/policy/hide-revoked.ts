import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { perLibrary } from "../../catalog/entries.js"
import { pluginSwitches, skillSwitches } from "../../catalog/skill/tables.js"
import { parsePolicy } from "../../inspect/policy/policy.js"
import { type RevokedMember, revokedBy } from "../../inspect/policy/revoked.js"
import { NotFound, type SkillbookError } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { currentCatalog, Library } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"

interface Hidden {
  readonly policies: string
  readonly catalog: Catalog
  readonly revoked: ReadonlyArray<RevokedMember>
  /** The same function while nothing changes, so that what is derived from its result is kept. */
  readonly hide: (catalog: Catalog) => Catalog
}

const lastHidden = perLibrary((): { hidden?: Hidden } => ({}))

type Files = ReadonlyArray<{ readonly path: string; readonly bytes: Uint8Array }>

const hiddenBy = Effect.fnUntraced(function* (found: Files) {
  const [last, catalog] = [yield* lastHidden, yield* currentCatalog]
  const policies = JSON.stringify(found.map(({ path, bytes }) => [path, textOf(bytes)]))
  if (last.hidden?.policies === policies && last.hidden.catalog === catalog) return last.hidden
  const revoked = yield* revokedBy(Arr.getRights(found.map(parsePolicy)), catalog)
  const off = revoked.map(({ member: { kind, id } }) =>
    (kind === "skill" ? skillSwitches : pluginSwitches).put(id, false),
  )
  last.hidden = { policies, catalog, revoked, hide: (rows) => rows.after(off) }
  return last.hidden
})

export const hideRevoked = <A, R>(found: Files, work: Effect.Effect<A, SkillbookError, R>) =>
  Effect.flatMap(hiddenBy(found), ({ revoked, hide }) =>
    work.pipe(
      Effect.updateService(Library, (library) => ({
        ...library,
        view: (reads) => Effect.map(library.view(reads), (view) => ({ ...view, catalog: view.catalog.derive(hide) })),
      })),
      Effect.mapError((error) => {
        const { name, plugin } = error.facts ?? {}
        const cause = revoked.find(({ member }) => member.name === (member.kind === "skill" ? name : plugin))
        if (error.code !== "disabled" || !cause) return error
        return new NotFound({ code: "disabled", message: `By ${cause.file}, ${cause.reason}`, facts: error.facts })
      }),
    ),
  )
