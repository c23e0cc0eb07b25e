import { useState } from "preact/hooks"
import { samePattern } from "../../../core/catalog/site/pattern.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { AssetCard } from "../plugins/asset-card.js"
import { Button, CopyButton } from "../ui/button.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Empty, Notice } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { Plain } from "../ui/plain.js"
import { useSettled } from "../ui/settled.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

/** `own` is the pattern of the user's instruction that is being edited, if one is. */
const edit = (initial: { pattern: string; prompt: string }, own?: string) =>
  openDialog(() => {
    const sites = useQuery("siteList", {}).data
    const ownAt = (pattern: string) => sites?.find((site) => !site.plugin && samePattern(site.pattern, pattern))
    const stored = own && sites ? { pattern: own, prompt: ownAt(own)?.prompt ?? "" } : initial
    const draft = useDraft(`site ${own ? "own" : "new"} ${initial.pattern}`, stored)
    const { pattern, prompt } = draft.values
    const taken = own ? undefined : ownAt(pattern)
    const save = async () => {
      const saved = await change("siteAdd", { pattern, prompt, seen: own ? stored.prompt : (taken?.prompt ?? "") })
      if (saved.status !== "unchanged") announce(common().saved(saved.held ?? saved.pattern), saved)
    }
    return (
      <Dialog title={own ?? words().editing} onClose={closeDialog}>
        <Form submit={common().save} draft={draft} onSubmit={save} onSaved={closeDialog} onCancel={closeDialog}>
          {!own && (
            <TextField
              label={words().pattern}
              hint={words().patternHint}
              placeholder="*.example.com"
              required
              mono
              value={pattern}
              onInput={(text) => draft.set("pattern", text)}
            />
          )}
          <TextField
            label={words().prompt}
            required
            rows={6}
            value={prompt}
            onInput={(text) => draft.set("prompt", text)}
          />
          {taken && <Notice tone="warning">{words().replaces(taken.pattern)}</Notice>}
        </Form>
      </Dialog>
    )
  })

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
      <Button look="primary" icon="plus" onClick={() => edit({ pattern: "", prompt: "" })}>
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
                onEdit={() => edit(site, site.pattern)}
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
