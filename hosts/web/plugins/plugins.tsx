import { useState } from "preact/hooks"
import { Answered, useQuery } from "../backend/query.js"
import { openImport } from "../import/import-dialog.js"
import { go, href, route } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { SearchBox } from "../ui/field.js"
import { matching, repeatedNames } from "../ui/matching.js"
import { Empty, NoMatch } from "../ui/notice.js"
import { DetailHead, ItemLink, Split } from "../ui/page.js"
import { VirtualList } from "../ui/virtual-list.js"
import { PluginDetail, PluginSwitch } from "./plugin-detail.js"
import { words } from "./text.js"

const Featured = () => (
  <>
    <DetailHead title={words().featured} />
    <Answered to={useQuery("pluginFeatured", {})}>
      {(featured) =>
        featured.length === 0 ? (
          <Empty icon="plugin" title={words().noFeatured} text={words().noFeaturedHint} />
        ) : (
          <ul class="card rows">
            {featured.map(({ name, description, source, ref }) => (
              <li key={name} class="row">
                <div class="grow">
                  <strong>{name}</strong>
                  <p class="muted small">{description}</p>
                </div>
                <Button onClick={() => openImport({ source, ref, plugins: [name] })}>{words().install}</Button>
              </li>
            ))}
          </ul>
        )
      }
    </Answered>
  </>
)

export const Plugins = () => {
  const [typed, setTyped] = useState("")
  const answer = useQuery("pluginList", {})
  const { item, action } = route.value
  return (
    <Split
      title={words().title}
      actions={
        <>
          <Button onClick={() => go(href(["plugins", "", "featured"]))}>{words().featured}</Button>
          <Button look="primary" icon="upload" onClick={() => openImport()}>
            {words().install}
          </Button>
        </>
      }
      isEmpty={answer.data?.length === 0}
      filters={<SearchBox label={words().search} value={typed} onInput={setTyped} />}
      detail={item ? <PluginDetail id={item} /> : action && <Featured />}
      unchosen={<Featured />}
    >
      <Answered to={answer}>
        {(plugins) => {
          if (plugins.length === 0) return <Empty icon="plugin" title={words().none} text={words().noneHint} />
          const shown = matching(plugins, typed, ({ id, name, description }) => [name, `${id} ${description ?? ""}`])
          if (shown.length === 0) return <NoMatch />
          const namesakes = repeatedNames(plugins)
          return (
            <VirtualList
              label={words().title}
              items={shown}
              keyOf={({ id }) => id}
              resetOn={typed}
              isChosen={({ id }) => id === item}
            >
              {({ id, name, description, assets, enabled }) => (
                <>
                  <ItemLink
                    to={href(["plugins", id])}
                    title={name}
                    aside={`${namesakes.has(name) ? `${id} · ` : ""}${words().assets(assets.length)}`}
                    text={description ?? id}
                    off={!enabled}
                  />
                  <PluginSwitch id={id} on={enabled} />
                </>
              )}
            </VirtualList>
          )
        }}
      </Answered>
    </Split>
  )
}
