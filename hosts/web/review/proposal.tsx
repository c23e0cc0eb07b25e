import * as Arr from "effect/Array"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { words as historyWords } from "../history/text.js"
import { formatMoment } from "../text/format.js"
import { Button } from "../ui/button.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Notice } from "../ui/notice.js"
import { DetailHead } from "../ui/page.js"
import { Paged } from "../ui/paged.js"
import { Diff } from "../views/diff.js"
import { Gains } from "../views/gains.js"
import { words } from "./text.js"

type Proposal = Output<"reviewShow">

const Rejection = ({ id }: { id: string }) => {
  const draft = useDraft(`reject ${id}`, { reason: "" })
  const { reason } = draft.values
  return (
    <Dialog title={words().proposal(id)} onClose={closeDialog}>
      <Form
        submit={words().reject}
        draft={draft}
        onSubmit={() => change("reviewReject", { id, reason })}
        onSaved={closeDialog}
        onCancel={closeDialog}
      >
        <TextField
          label={words().reason}
          hint={words().reasonHint}
          optional
          rows={3}
          value={reason}
          onInput={(text) => draft.set("reason", text)}
        />
      </Form>
    </Dialog>
  )
}

/** The digest is that of the proposal on the screen. */
const approve = async ({ id, digest }: Proposal) =>
  announce(words().approved(id), await change("reviewApprove", { id, digest }))

const Standing = ({ state, stale, mayApprove, reviewer = "", reviewedAt = "", reason }: Proposal) => (
  <Notice tone={state === "stale" ? "warning" : undefined}>
    {state === "open" && <p>{mayApprove ? words().yours : words().waits}</p>}
    {state === "stale" && <p>{words().stale}</p>}
    {(state === "approved" || state === "rejected") && (
      <p>{words().closedBy[state](reviewer, formatMoment(reviewedAt))}</p>
    )}
    {stale.map((cause) => (
      <p key={cause} class="small" lang="en">
        {cause}
      </p>
    ))}
    {reason && <p>{reason}</p>}
  </Notice>
)

const Shown = ({ proposal }: { proposal: Proposal }) => {
  const { id, digest, proposer, proposedAt, reviewedAt, mayApprove, steps, gains, files } = proposal
  const gainsByName = Object.entries(Arr.groupBy(gains, ({ name }) => name))
  return (
    <>
      <DetailHead
        title={words().proposal(id)}
        about={words().proposedBy(proposer, formatMoment(proposedAt))}
        actions={
          !reviewedAt && (
            <div class="row">
              <Button onClick={() => openDialog(() => <Rejection id={id} />)}>{words().reject}</Button>
              {mayApprove && (
                <Button look="primary" icon="check" onClick={() => approve(proposal)}>
                  {words().approve}
                </Button>
              )}
            </div>
          )
        }
      />
      <Standing {...proposal} />
      <h3>{reviewedAt ? words().closedSteps : words().steps}</h3>
      <Paged items={steps}>
        {(shown) => (
          <ul class="card rows">
            {shown.map((step) => (
              <li key={step.summary}>{historyWords().describe(step)}</li>
            ))}
          </ul>
        )}
      </Paged>
      <h3>{words().gains}</h3>
      {gains.length === 0 && <p class="muted">{words().noGains}</p>}
      <Paged items={gainsByName}>
        {(shown) => shown.map(([name, findings]) => <Gains key={name} name={name} findings={findings} />)}
      </Paged>
      {files.length > 0 && <h3>{words().files}</h3>}
      <Paged items={files}>
        {(shown) =>
          shown.map(({ name, path, status, patch }) => (
            <Diff
              key={`${name} ${path}`}
              title={`${name} · ${path}`}
              note={historyWords().statuses[status]}
              patch={patch}
            />
          ))
        }
      </Paged>
      <p class="muted small">
        <code>{digest}</code>
      </p>
    </>
  )
}

export const ProposalDetail = ({ id }: { id: string }) => (
  <Answered to={useQuery("reviewShow", { id })}>{(proposal) => <Shown proposal={proposal} />}</Answered>
)
