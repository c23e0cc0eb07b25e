import { useState } from "preact/hooks"
import { call, change, isServed } from "../backend/library.js"
import { setToken } from "../backend/session.js"
import { Button } from "../ui/button.js"
import { closeDialog, Dialog } from "../ui/dialog.js"
import { download } from "../ui/download.js"
import { forgetDrafts } from "../ui/draft.js"
import { Field, Select } from "../ui/field.js"
import { FileButton } from "../ui/file-button.js"
import { Failure } from "../ui/notice.js"
import { toast } from "../ui/toast.js"
import { language, theme } from "./preferences.js"
import { words } from "./text.js"

const backUp = async () => {
  const { bytes } = await call("backup", {})
  download(`skillbook-${new Date().toISOString().slice(0, 10)}.backup`, bytes)
}

const restore = async (file: File) => {
  await change("restoreBackup", { bytes: new Uint8Array(await file.arrayBuffer()) })
  closeDialog()
  toast({ text: words().restored })
}

const signOut = () => {
  setToken(undefined)
  forgetDrafts()
  location.reload()
}

export const Settings = () => {
  const [failure, setFailure] = useState<unknown>()
  const themes = (["system", "light", "dark"] as const).map((name) => [name, words()[name]] as const)
  return (
    <Dialog title={words().settings} onClose={closeDialog}>
      <Field label={words().language}>
        {(ids) => (
          <Select
            {...ids}
            options={[
              ["en", "English"],
              ["zh-CN", "简体中文"],
            ]}
            value={language.value}
            onChange={language.choose}
          />
        )}
      </Field>
      <Field label={words().theme}>
        {(ids) => <Select {...ids} options={themes} value={theme.value} onChange={theme.choose} />}
      </Field>
      <section class="stack tight">
        <h3>{words().library}</h3>
        <p class="muted">{isServed() ? words().onServer : words().inBrowser}</p>
        <div class="row wrap">
          <Button icon="download" onClick={() => backUp().catch(setFailure)}>
            {words().backup}
          </Button>
          <FileButton accept="" onFile={(file) => restore(file).catch(setFailure)}>
            {words().restore}
          </FileButton>
          {isServed() && <Button onClick={signOut}>{words().signOut}</Button>}
        </div>
        {failure !== undefined && <Failure cause={failure} />}
      </section>
    </Dialog>
  )
}
