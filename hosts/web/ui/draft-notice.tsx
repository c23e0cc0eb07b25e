import { Button } from "./button.js"
import type { Draft } from "./draft.js"
import { lazy } from "./lazy.js"
import { Notice } from "./notice.js"
import { common } from "./text.js"

const TextDiff = lazy(() => import("../views/text-diff.js").then((module) => module.TextDiff))

/** Says that a form holds earlier typing, or shows a change from elsewhere and asks which text stays. */
export const DraftNotice = ({ draft }: { draft: Draft }) =>
  draft.contested.length > 0 ? (
    <Notice tone="warning">
      <strong role="alert">{common().changedElsewhere}</strong>
      {draft.contested.map(({ field, before, after }) => (
        <TextDiff key={field} title={common().theirChange} before={before} after={after} />
      ))}
      <div class="row wrap">
        <Button onClick={draft.keepMine}>{common().keepMine}</Button>
        <Button onClick={draft.discard}>{common().takeTheirs}</Button>
      </div>
    </Notice>
  ) : (
    draft.resumed && (
      <p class="row muted small">
        <span class="grow">{common().resumed}</span>
        <Button look="quiet" icon="undo" onClick={draft.discard}>
          {common().startOver}
        </Button>
      </p>
    )
  )
