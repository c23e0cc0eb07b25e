import { signal } from "@preact/signals"
import * as Arr from "effect/Array"
import { useMemo, useState } from "preact/hooks"
import type { Warning } from "../../../core/kernel/errors.js"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { href, route } from "../shell/route.js"
import { attempt } from "../ui/attempt.js"
import { Button } from "../ui/button.js"
import { SearchBox, Select } from "../ui/field.js"
import { Icon } from "../ui/icon.js"
import { matching } from "../ui/matching.js"
import { Notes } from "../ui/notes.js"
import { Empty, NoMatch } from "../ui/notice.js"
import { Switch } from "../ui/switch.js"
import { VirtualList } from "../ui/virtual-list.js"
import type { Copy } from "./folder-state.js"
import { words } from "./text.js"

export type Linkable = Output<"links">["linkable"][number]
type Agent = Output<"agents">[number]

/** A skill or plugin, or one part of a plugin. */
interface Row {
  readonly whole: Linkable
  readonly part?: Linkable["parts"][number]
}

/** These outlive the screen. An agent keeps its column when its last skill is switched off. */
const [opened, columnsSeen] = [signal<ReadonlyArray<string>>([]), signal<ReadonlyArray<string>>([])]

/** While searching, a plugin shows the parts that match. */
const rowsOf = (linkable: ReadonlyArray<Linkable>, typed: string, open: ReadonlyArray<string>): ReadonlyArray<Row> => {
  const named = <One extends { readonly name: string }>(some: ReadonlyArray<One>) =>
    matching(some, typed, ({ name }) => [name, ""])
  return linkable.flatMap((whole) => {
    const found = typed.trim() ? named(whole.parts) : []
    if (found.length + named([whole]).length === 0) return []
    const parts = whole.kind === "plugin" && open.includes(whole.name) ? whole.parts : found
    return [{ whole }, ...parts.map((part) => ({ whole, part }))]
  })
}

const Label = ({ whole, part }: Row) => {
  const { name, enabled } = part ?? whole
  const [isPlugin, isOpen] = [!part && whole.kind === "plugin", opened.value.includes(name)]
  const toggle = () => {
    opened.value = isOpen ? Arr.difference(opened.value, [name]) : [...opened.value, name]
  }
  return (
    <div class={`label row ${part ? "part" : ""}`}>
      {isPlugin && (
        <Button look="quiet" icon="forward" label={words().partsOf(name)} aria-expanded={isOpen} onClick={toggle} />
      )}
      <a href={href([isPlugin ? "plugins" : "skills", name])} class={enabled ? undefined : "off"}>
        <span class="row">
          <strong class="clip">{name}</strong>
          {!enabled && <span class="muted small clip">{words().states.disabled}</span>}
        </span>
      </a>
    </div>
  )
}

interface CellProps extends Row {
  agent: string
  trouble: Copy | undefined
  onWarnings: (warnings: ReadonlyArray<Warning>) => void
}

const Cell = ({ whole, part, agent, trouble, onWarnings }: CellProps) => {
  const { name, linksAs, agents } = part ?? whole
  const [on, label] = [agents.includes(agent), words().linkFor(name, agent)]
  const some = part || on ? 0 : whole.parts.filter(({ agents }) => agents.includes(agent)).length
  const flip = (wanted: boolean) =>
    attempt(label, async () => {
      const answer = await change(wanted ? "link" : "unlink", { names: [linksAs], agents: [agent] })
      announce(words().linked(name, agent, wanted), answer)
      onWarnings(answer.warnings)
    })
  return (
    <div class="cell">
      <Switch label={label} on={on} onChange={flip} />
      {trouble && !part && (on || some > 0) ? (
        <a
          href={href(["agents"], { folders: "" })}
          class="mark"
          aria-label={words().states[trouble.state]}
          title={words().states[trouble.state]}
        >
          <Icon name="warning" />
        </a>
      ) : (
        some > 0 && <span class="mark muted">{`${some}/${whole.parts.length}`}</span>
      )}
    </div>
  )
}

interface Props {
  linkable: ReadonlyArray<Linkable>
  agents: ReadonlyArray<Agent>
  sharing: Output<"links">["sharing"]
  troubled: ReadonlyArray<Copy>
}

export const Matrix = ({ linkable, agents, sharing, troubled }: Props) => {
  const [typed, setTyped] = useState(route.value.query.get("name") ?? "")
  const [warnings, setWarnings] = useState<ReadonlyArray<Warning>>([])
  const rows = useMemo(() => rowsOf(linkable, typed, opened.value), [linkable, typed, opened.value])
  const inUse = useMemo(
    () => new Set(linkable.flatMap((whole) => [whole, ...whole.parts].flatMap(({ agents }) => agents))),
    [linkable],
  )
  const [others, columns] = Arr.partition(
    agents.filter(({ user }) => user),
    ({ id, installed }) => installed || inUse.has(id) || columnsSeen.value.includes(id),
  )
  const keepColumns = (...added: ReadonlyArray<string>) => {
    columnsSeen.value = [...columns.map(({ id }) => id), ...added]
  }
  const onWarnings = (next: ReadonlyArray<Warning>) => {
    keepColumns()
    setWarnings(next)
  }
  const troubleAt = ({ name, kind }: Linkable, agent: string) =>
    troubled.find((copy) => copy.name === name && copy.kind === kind && copy.agents.includes(agent))
  const head = (
    <div class="head muted small">
      <span class="label">{words().rows}</span>
      {columns.map(({ id, user }) => (
        <span key={id} class="cell" title={user}>
          {id}
        </span>
      ))}
    </div>
  )
  if (linkable.length === 0) return <Empty icon="book" title={words().nothing} text={words().nothingHint} />
  return (
    <>
      <div class="row wrap">
        <div class="headline">
          <SearchBox label={words().search} value={typed} onInput={setTyped} />
        </div>
        <Select
          label={words().another}
          options={[["", words().another], ...others.map(({ id }) => [id, id] as const)]}
          value=""
          onChange={keepColumns}
        />
      </div>
      {columns.length === 0 ? (
        <Empty icon="agent" title={words().noAgents} text={words().noAgentsHint} />
      ) : rows.length === 0 ? (
        <NoMatch />
      ) : (
        <div class="card matrix" style={{ "--columns": columns.length }}>
          <VirtualList
            label={words().rows}
            items={rows}
            keyOf={({ whole, part }) => `${whole.kind} ${whole.name} ${part?.name}`}
            rowHeight={40}
            head={head}
            resetOn={typed}
          >
            {(row) => (
              <>
                <Label {...row} />
                {columns.map(({ id }) => (
                  <Cell key={id} {...row} agent={id} trouble={troubleAt(row.whole, id)} onWarnings={onWarnings} />
                ))}
              </>
            )}
          </VirtualList>
        </div>
      )}
      {sharing.length > 0 && (
        <details class="muted small">
          <summary>{words().sharing}</summary>
          {sharing.map(({ agent, reads }) => (
            <p key={agent}>{words().reads(agent, reads.join(", "))}</p>
          ))}
        </details>
      )}
      <Notes title={words().notes} tone="warning" notes={warnings.map(({ message }) => message)} />
    </>
  )
}
