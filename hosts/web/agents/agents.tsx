import type { Output } from "../backend/backend.js"
import { Answered, useQuery } from "../backend/query.js"
import { go, href, route } from "../shell/route.js"
import { AtHome } from "../ui/at-home.js"
import { Tabs } from "../ui/tabs.js"
import { needsRepair, useChecking, useCopies } from "./folder-state.js"
import { Folders } from "./folders.js"
import { Matrix } from "./matrix.js"
import { words } from "./text.js"

/** Drawn once the links are known, so that the slower comparison of files does not hold them up. */
const Panes = ({ links, agents }: { links: Output<"links">; agents: Output<"agents"> }) => {
  useChecking()
  const own = useCopies()
  const tab = route.value.query.has("folders") ? "folders" : "skills"
  const troubled = own.data?.copies.filter(needsRepair) ?? []
  return (
    <Tabs
      tabs={[
        ["skills", words().skills],
        ["folders", words().folders(troubled.length)],
      ]}
      current={tab}
      onChange={(next) => go(href(["agents"], next === "folders" ? { folders: "" } : {}))}
    >
      {tab === "folders" ? <Folders {...links} own={own} /> : <Matrix {...links} agents={agents} troubled={troubled} />}
    </Tabs>
  )
}

const Screen = () => {
  const [links, agents] = [useQuery("links", {}), useQuery("agents", {})]
  return (
    <div class="workbench agents">
      <header class="page-head">
        <h1>{words().title}</h1>
        <p>{words().about}</p>
      </header>
      <Answered to={links}>
        {(known) => <Answered to={agents}>{(all) => <Panes links={known} agents={all} />}</Answered>}
      </Answered>
    </div>
  )
}

export const Agents = () => (
  <AtHome title={words().title}>
    <Screen />
  </AtHome>
)
