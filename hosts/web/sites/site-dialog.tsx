import { useState } from "preact/hooks"
import { samePattern, withLiteralColons } from "../../../core/catalog/site/pattern.js"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { useQuery } from "../backend/query.js"
import { Button } from "../ui/button.js"
import { closeDialog, Dialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Notice } from "../ui/notice.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

/** Edits the user's own instruction, copies a plugin's, or without one, adds one. */
export const SiteDialog = ({ site }: { site?: Output<"siteList">[number] | undefined }) => {
  const initial = { pattern: site?.pattern ?? "", prompt: site?.prompt ?? "" }
  const [own, setOwn] = useState(site?.plugin ? undefined : site?.pattern)
  const sites = useQuery("siteList", {}).data
  const ownAt = (pattern: string) => sites?.find((one) => !one.plugin && samePattern(one.pattern, pattern))
  const stored = own && sites ? { pattern: own, prompt: ownAt(own)?.prompt ?? "" } : initial
  const draft = useDraft(`site ${site?.id ?? ""}`, stored)
  const { pattern, prompt } = draft.values
  const taken = own && samePattern(own, pattern) ? undefined : ownAt(pattern)
  const literal = withLiteralColons(pattern)
  const save = async () => {
    const seen = own ? stored.prompt : (taken?.prompt ?? "")
    const saved = await change("siteAdd", { pattern, prompt, from: own, seen })
    if (own) setOwn(saved.pattern)
    if (saved.status !== "unchanged") announce(common().saved((!own && saved.held) || saved.pattern), saved)
  }
  return (
    <Dialog title={words().editing} onClose={closeDialog}>
      <Form submit={common().save} draft={draft} onSubmit={save} onSaved={closeDialog} onCancel={closeDialog}>
        <TextField
          label={words().pattern}
          hint={words().patternHint}
          placeholder="*.example.com"
          required
          mono
          value={pattern}
          onInput={(text) => draft.set("pattern", text)}
        />
        {literal && (
          <Notice tone="warning">
            <p>{words().colon}</p>
            <div>
              <Button onClick={() => draft.set("pattern", literal)}>{words().literalColon}</Button>
            </div>
          </Notice>
        )}
        <TextField
          label={words().prompt}
          required
          rows={6}
          value={prompt}
          onInput={(text) => draft.set("prompt", text)}
        />
        {site?.plugin && site.enabled && <Notice>{words().originalApplies(site.plugin)}</Notice>}
        {taken && <Notice tone="warning">{(own ? words().taken : words().replaces)(taken.pattern)}</Notice>}
      </Form>
    </Dialog>
  )
}
