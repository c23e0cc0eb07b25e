import { isServed } from "../backend/library.js"
import { setToken } from "../backend/session.js"
import { Button } from "../ui/button.js"
import { closeDialog, Dialog } from "../ui/dialog.js"
import { forgetDrafts } from "../ui/draft.js"
import { Field, Select } from "../ui/field.js"
import { lazy } from "../ui/lazy.js"
import { language, theme } from "./preferences.js"
import { words } from "./text.js"

const BackupControls = lazy(async () => (await import("../backups/backups.js")).BackupControls)

const signOut = () => {
  setToken(undefined)
  forgetDrafts()
  location.reload()
}

export const Settings = () => {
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
        <BackupControls />
      </section>
      {isServed() && (
        <div>
          <Button onClick={signOut}>{words().signOut}</Button>
        </div>
      )}
    </Dialog>
  )
}
