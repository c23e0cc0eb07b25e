import type { Runnable } from "../../../core/runnable/schemas.js"
import { change, isServed } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { href, route } from "../shell/route.js"
import { SkillSwitch } from "../skills/skill-switch.js"
import { Button } from "../ui/button.js"
import { Empty, Notice } from "../ui/notice.js"
import { DetailHead, ItemLink, Page, Split } from "../ui/page.js"
import { VirtualList } from "../ui/virtual-list.js"
import { RunForm } from "./run-form.js"
import { words } from "./text.js"
import { Untrusted } from "./trust.js"

const Detail = ({ skill, all }: { skill: Runnable; all: ReadonlyArray<Runnable> }) => {
  const { id, manifest, status } = skill
  return (
    <>
      <DetailHead
        title={id}
        about={manifest.description}
        actions={<SkillSwitch name={id} on={status !== "disabled"} />}
      />
      <div class="row wrap">
        <span class="badge">{manifest.version}</span>
        <span class="badge">{skill.signed ? words().signed : words().unsigned}</span>
        <span class={`badge ${status === "ready" ? "accent" : "warning"}`}>{words().statuses[status]}</span>
        <span class="grow" />
        {skill.grant && (
          <Button look="quiet" onClick={() => change("untrust", { id })}>
            {words().untrust}
          </Button>
        )}
      </div>
      {status === "untrusted" && <Untrusted skill={skill} />}
      {skill.problems.map((problem) => (
        <Notice key={problem} tone="warning">
          {problem}
        </Notice>
      ))}
      {status === "ready" && <RunForm key={skill.digest} skill={skill} all={all} />}
    </>
  )
}

const Runnables = () => {
  const answer = useQuery("runnables", {})
  const chosen = answer.data?.find(({ id }) => id === route.value.item)
  return (
    <Split
      title={words().title}
      isEmpty={answer.data?.length === 0}
      detail={chosen && <Detail skill={chosen} all={answer.data ?? []} />}
      unchosen={<Empty icon="play" title={words().unchosen} text={words().unchosenHint} />}
    >
      <Answered to={answer}>
        {(skills) =>
          skills.length === 0 ? (
            <Empty icon="plugin" title={words().none} text={words().noneHint} />
          ) : (
            <VirtualList label={words().title} items={skills} keyOf={({ id }) => id}>
              {({ id, manifest, status }) => (
                <>
                  <ItemLink to={href(["run", id])} title={id} text={manifest.description} off={status === "disabled"} />
                  {status !== "ready" && <span class="badge warning">{words().statuses[status]}</span>}
                </>
              )}
            </VirtualList>
          )
        }
      </Answered>
    </Split>
  )
}

export const Run = () =>
  isServed() ? (
    <Runnables />
  ) : (
    <Page title={words().title}>
      <Empty icon="play" title={words().needsServer} text={words().needsServerHint} />
    </Page>
  )
