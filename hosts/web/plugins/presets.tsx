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
import { toast } from "../ui/toast.js"
import { AssetCard } from "./asset-card.js"
import { words } from "./text.js"

type Preset = Output<"presetShow">

const edit = ({ id, name, data }: Preset) =>
  openDialog(() => {
    const stored = useQuery("presetShow", { id }).data?.data ?? data
    const draft = useDraft(`preset ${id}`, { text: JSON.stringify(stored, null, 2) })
    const { text } = draft.values
    const save = async () => {
      await change("presetEdit", { id, text })
      toast({ text: common().saved(name) })
    }
    return (
      <Dialog title={name} wide onClose={closeDialog}>
        <Form submit={common().save} draft={draft} onSubmit={save} onSaved={closeDialog} onCancel={closeDialog}>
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
  })

const PresetCard = ({ preset }: { preset: Preset }) => (
  <AssetCard
    title={preset.name}
    plugin={preset.plugin}
    enabled={preset.enabled}
    onCopy={() => change("presetCopy", { id: preset.id }).then(edit)}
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
              <PresetCard key={preset.id} preset={preset} />
            ))}
          </ul>
        )
      }
    </Answered>
  </Page>
)
