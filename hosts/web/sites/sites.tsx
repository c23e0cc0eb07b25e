import { useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { AssetCard } from "../plugins/asset-card.js"
import { Button, CopyButton } from "../ui/button.js"
import { openDialog } from "../ui/dialog.js"
import { TextField } from "../ui/field.js"
import { Empty } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { Plain } from "../ui/plain.js"
import { useSettled } from "../ui/settled.js"
import { common } from "../ui/text.js"
import { SiteDialog } from "./site-dialog.js"
import { words } from "./text.js"

const edit = (site?: Output<"siteList">[number]) => openDialog(() => <SiteDialog site={site} />)

const PromptAt = ({ url }: { url: string }) => (
  <Answered to={useQuery("index", { url })}>
    {({ text, skills, omitted }) => (
      <>
        <div class="row wrap" aria-live="polite">
          <span class="badge accent">{common().characters(text.length)}</span>
          <span class="muted small grow">{words().size(skills.length, omitted)}</span>
          {text && <CopyButton text={text} />}
        </div>
        {text ? <Plain text={text} /> : <p class="muted">{words().emptyPrompt}</p>}
      </>
    )}
  </Answered>
)

const TryUrl = () => {
  const [typed, setTyped] = useState("")
  const url = useSettled(typed.trim())
  return (
    <div class="card padded stack trial">
      <TextField
        label={words().try}
        hint={words().tryHint}
        placeholder="https://example.com/page"
        mono
        value={typed}
        onInput={setTyped}
      />
      {url && <PromptAt url={url} />}
    </div>
  )
}

export const Sites = () => (
  <Page
    title={words().title}
    about={words().about}
    actions={
      <Button look="primary" icon="plus" onClick={() => edit()}>
        {words().add}
      </Button>
    }
  >
    <TryUrl />
    <Answered to={useQuery("siteList", {})}>
      {(sites) =>
        sites.length === 0 ? (
          <Empty icon="globe" title={words().none} text={words().noneHint} />
        ) : (
          <ul class="stack">
            {sites.map((site) => (
              <AssetCard
                key={site.id}
                title={site.pattern}
                plugin={site.plugin}
                enabled={site.enabled}
                onCopy={() => edit(site)}
                onEdit={() => edit(site)}
                onRemove={() =>
                  change("siteRemove", { id: site.id }).then((removed) =>
                    announce(common().removed(site.pattern), removed),
                  )
                }
              >
                <p class="muted lines">{site.prompt}</p>
              </AssetCard>
            ))}
          </ul>
        )
      }
    </Answered>
  </Page>
)
