import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { go, href } from "../shell/route.js"
import { SkillSwitch } from "../skills/skill-switch.js"
import { words as skillWords } from "../skills/text.js"
import { formatMoment } from "../text/format.js"
import { Button } from "../ui/button.js"
import { Facts } from "../ui/facts.js"
import { Notes } from "../ui/notes.js"
import { DetailHead } from "../ui/page.js"
import { Switch } from "../ui/switch.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

type Plugin = Output<"pluginShow">
type Kind = Plugin["assets"][number]["kind"]

export const PluginSwitch = ({ id, on }: { id: string; on: boolean }) => (
  <Switch
    label={common().enable(id)}
    on={on}
    onChange={(wanted) => change(wanted ? "pluginEnable" : "pluginDisable", { id })}
  />
)

const Assets = ({ plugin, kind }: { plugin: Plugin; kind: Kind }) => {
  const assets = plugin.assets.filter((asset) => asset.kind === kind)
  const isSkill = kind === "skill" || kind === "command"
  if (assets.length === 0) return null
  return (
    <section class="stack tight">
      <h3>
        {words().kinds[kind]} <span class="muted">{assets.length}</span>
      </h3>
      <ul class="card rows">
        {assets.map(({ name, enabled }) => (
          <li key={name} class="row">
            <a class="file clip" href={href(isSkill ? ["skills", name] : [kind === "preset" ? "presets" : "sites"])}>
              {name}
            </a>
            {isSkill && <SkillSwitch name={name} on={enabled} disabled={!plugin.enabled} />}
          </li>
        ))}
      </ul>
    </section>
  )
}

const uninstall = async (id: string) => {
  const removed = await change("pluginRemove", { id })
  go(href(["plugins"]))
  announce(common().removed(id), removed)
}

export const PluginDetail = ({ id }: { id: string }) => (
  <Answered to={useQuery("pluginShow", { id })}>
    {(plugin) => (
      <>
        <DetailHead
          title={plugin.name}
          about={plugin.description ?? undefined}
          actions={<PluginSwitch id={id} on={plugin.enabled} />}
        />
        <Facts
          of={[
            [words().version, plugin.version],
            [words().source, plugin.sourceRef],
            [words().commit, plugin.origin.commit?.slice(0, 12)],
            [words().installed, formatMoment(plugin.createdAt)],
          ]}
        />
        <div class="row">
          <Button icon="history" onClick={() => go(href(["history"], { name: id }))}>
            {skillWords().history}
          </Button>
          <Button look="danger" icon="trash" onClick={() => uninstall(id)}>
            {words().uninstall}
          </Button>
        </div>
        {(["skill", "command", "preset", "site-instruction"] as const).map((kind) => (
          <Assets key={kind} plugin={plugin} kind={kind} />
        ))}
        <p class="muted small">{words().readOnly}</p>
        <Notes title={words().skipped} notes={plugin.skipped.map(({ path, reason }) => `${path}: ${reason}`)} />
      </>
    )}
  </Answered>
)
