import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { Facts } from "../ui/facts.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Empty } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { common } from "../ui/text.js"
import { AssetCard } from "./asset-card.js"
import { words } from "./text.js"

type Preset = Output<"presetShow">

interface JsonProps {
  title: string
  draftKey: string
  stored: unknown
  save: (text: string) => Promise<Output<"presetEdit">>
}

const JsonDialog = ({ title, draftKey, stored, save }: JsonProps) => {
  const draft = useDraft(draftKey, { text: JSON.stringify(stored, null, 2) })
  const { text } = draft.values
  const submit = () => save(text).then((saved) => announce(common().saved(saved.id), saved))
  return (
    <Dialog title={title} wide onClose={closeDialog}>
      <Form submit={common().save} draft={draft} onSubmit={submit} onSaved={closeDialog} onCancel={closeDialog}>
        <TextField
          label={words().json}
          required
          mono
          rows={16}
          value={text}
          onInput={(typed) => draft.set("text", typed)}
        />
      </Form>
    </Dialog>
  )
}

const edit = ({ id, name, data }: Preset) =>
  openDialog(() => (
    <JsonDialog
      title={name}
      draftKey={`preset ${id}`}
      stored={useQuery("presetShow", { id }).data?.data ?? data}
      save={(text) => change("presetEdit", { id, text })}
    />
  ))

const freeId = (wanted: string, all: ReadonlyArray<Preset>, n = 1): string => {
  const id = n === 1 ? wanted : `${wanted}-${n}`
  return all.some((preset) => preset.id === id) ? freeId(wanted, all, n + 1) : id
}

/** Nothing is stored until Save. */
const copy = ({ id, name, data }: Preset, all: ReadonlyArray<Preset>) =>
  openDialog(() => (
    <JsonDialog
      title={words().copyOf(name)}
      draftKey={`preset copy ${id}`}
      stored={Object.assign({}, data, { id: freeId(id.replace(/.*:/, ""), all) })}
      save={(text) => change("presetCopy", { id, text })}
    />
  ))

const PresetCard = ({ preset, all }: { preset: Preset; all: ReadonlyArray<Preset> }) => (
  <AssetCard
    title={preset.name}
    plugin={preset.plugin}
    enabled={preset.enabled}
    onCopy={() => copy(preset, all)}
    onEdit={() => edit(preset)}
    onRemove={() =>
      change("presetRemove", { id: preset.id }).then((removed) => announce(common().removed(preset.name), removed))
    }
  >
    <Facts
      of={[
        ["ID", preset.id],
        [words().model, preset.base.modelId],
        [words().connection, preset.base.connectionId],
        [words().prompt, preset.systemPrompt],
        [words().kinds.skill, preset.skills?.join(", ")],
        [words().parameters, preset.params && JSON.stringify(preset.params)],
      ]}
    />
  </AssetCard>
)

export const Presets = () => (
  <Page title={words().presets} about={words().presetsAbout}>
    <Answered to={useQuery("presetList", {})}>
      {(presets) =>
        presets.length === 0 ? (
          <Empty icon="preset" title={words().noPresets} text={words().noPresetsHint} />
        ) : (
          <ul class="stack">
            {presets.map((preset) => (
              <PresetCard key={preset.id} preset={preset} all={presets} />
            ))}
          </ul>
        )
      }
    </Answered>
  </Page>
)
