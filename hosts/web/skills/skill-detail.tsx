import { useEffect, useState } from "preact/hooks"
import type { Finding } from "../../../core/inspect/finding.js"
import { teamOf } from "../../../core/kernel/origin.js"
import { call } from "../backend/library.js"
import { Answered, useQuery, useRead } from "../backend/query.js"
import { isAtHome } from "../backend/rights.js"
import { Findings, RiskBadge } from "../findings/findings.js"
import { words as findingWords } from "../findings/text.js"
import { go, href, route } from "../shell/route.js"
import { formatMoment } from "../text/format.js"
import { Facts } from "../ui/facts.js"
import { Failure, Notice } from "../ui/notice.js"
import { DetailHead } from "../ui/page.js"
import { Plain } from "../ui/plain.js"
import { Tabs } from "../ui/tabs.js"
import { common } from "../ui/text.js"
import { Markdown } from "../views/lazy-markdown.js"
import { AgentBadges } from "./agent-badges.js"
import { SetBadges } from "./sets.js"
import { isEditable, type Shown, SkillActions } from "./skill-actions.js"
import { FileList, FileView, linkResolver } from "./skill-files.js"
import { SkillSwitch } from "./skill-switch.js"
import { words } from "./text.js"

const Details = ({ skill }: { skill: Shown }) => (
  <Facts
    of={[
      [words().source, skill.sourceRef ?? words().sources[skill.source]],
      [words().command, skill.command],
      [words().sites, skill.sites.join(", ")],
      [words().tools, skill.allowedTools.join(", ")],
      [words().created, formatMoment(skill.createdAt)],
      [words().updated, formatMoment(skill.updatedAt)],
      [words().digest, skill.digest],
    ]}
  />
)

/** Inspecting reads every file, so it is not done again for a change to something else. */
const useFindings = ({ name, digest }: Shown) => {
  let known: ReadonlyArray<Finding> | undefined
  return useRead(name + digest, async () => {
    known ??= (await call("inspect", { name })).skills.find(({ kind }) => kind === "skill")?.findings ?? []
    return known
  })
}

const Detail = ({ skill }: { skill: Shown }) => {
  const team = teamOf(skill)
  const file = route.value.query.get("file")
  const [chosen, setChosen] = useState<"instructions" | "files" | "findings" | "details">("instructions")
  useEffect(() => void (file && setChosen("files")), [file])
  const findings = useFindings(skill)
  const tab = file ? "files" : chosen
  const choose = (next: typeof tab) => {
    setChosen(next)
    go(href(["skills", skill.name]))
  }
  return (
    <>
      <div class="stack tight">
        <DetailHead
          title={skill.name}
          about={skill.description}
          actions={<SkillSwitch name={skill.name} on={skill.enabled} disabled={skill.revoked !== undefined} />}
        />
        <div class="row wrap">
          {skill.plugin ? (
            <a class="badge accent" href={href(["plugins", skill.plugin])}>
              {words().sources.plugin}: {skill.plugin}
            </a>
          ) : (
            <span class="badge">{team ? words().followedBadge : words().sources[skill.source]}</span>
          )}
          {skill.revoked !== undefined && <span class="badge warning">{words().revoked}</span>}
          <RiskBadge findings={findings.data ?? []} />
          {!isEditable(skill) && <span class="badge">{common().readOnly}</span>}
          {!skill.modelInvocable && skill.command && <span class="badge">{words().commandOnly}</span>}
          {skill.sites.map((site) => (
            <span key={site} class="badge">
              {site}
            </span>
          ))}
          <SetBadges skill={skill} />
          {isAtHome() && <AgentBadges name={skill.name} />}
        </div>
      </div>
      {skill.revoked !== undefined && (
        <Notice tone="warning">
          <p>{words().revokedBecause(skill.revoked)}</p>
        </Notice>
      )}
      {team && (
        <Notice>
          <p>{words().followed(team)}</p>
        </Notice>
      )}
      <SkillActions skill={skill} />
      <Tabs
        tabs={[
          ["instructions", words().instructions],
          ["files", `${words().files} (${skill.files.length})`],
          ["findings", findingWords().title + (findings.data ? ` (${findings.data.length})` : "")],
          ["details", words().details],
        ]}
        current={tab}
        onChange={choose}
      >
        {tab === "instructions" &&
          (skill.kind === "runnable" ? (
            <Plain text={skill.raw} />
          ) : (
            <Markdown text={skill.body} resolve={linkResolver(skill, "")} />
          ))}
        {tab === "files" && (file ? <FileView key={file} skill={skill} path={file} /> : <FileList skill={skill} />)}
        {tab === "findings" && (
          <Answered to={findings}>
            {(found) => <Findings findings={found} linkTo={(file) => href(["skills", skill.name], { file })} />}
          </Answered>
        )}
        {tab === "details" && <Details skill={skill} />}
      </Tabs>
    </>
  )
}

/** The skill that each name stood for when it was last shown. */
const shownIds = new Map<string, string>()

/** Goes to the name that a skill has now, after a rename or its undo. */
const FollowRename = ({ name }: { name: string }) => {
  // Not useQuery, whose remembered list may be older than the rename.
  const skills = useRead(name, () => call("list", {})).data
  const current = skills?.find(({ id }) => id === shownIds.get(name))?.name ?? name
  useEffect(() => {
    if (current !== name) location.replace(href(["skills", current], Object.fromEntries(route.value.query)))
  }, [current])
  return null
}

export const SkillDetail = ({ name }: { name: string }) => {
  const answer = useQuery("show", { name })
  if (answer.data) shownIds.set(name, answer.data.id)
  if (!answer.failure) return <Answered to={answer}>{(skill) => <Detail skill={skill} />}</Answered>
  return (
    <>
      <DetailHead title={name} />
      <Failure cause={answer.failure} />
      {shownIds.has(name) && <FollowRename name={name} />}
    </>
  )
}
