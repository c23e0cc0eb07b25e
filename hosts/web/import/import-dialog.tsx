import { useEffect, useState } from "preact/hooks"
import { collectionLimits } from "../../../core/files/tree/limits.js"
import type { Report } from "../../../core/install/report.js"
import { isServed } from "../backend/library.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { FileButton } from "../ui/file-button.js"
import { Form } from "../ui/form.js"
import { Icon } from "../ui/icon.js"
import { lazy } from "../ui/lazy.js"
import { Failure } from "../ui/notice.js"
import { Tabs } from "../ui/tabs.js"
import { previewOf, type Request } from "./offers.js"
import { words } from "./text.js"

const Review = lazy(() => import("./review.js").then((module) => module.Review))

const requestOf = async (given: File | Request): Promise<Request> => {
  if (!(given instanceof File)) return given
  if (given.size > collectionLimits.archiveBytes) throw new Error(words().tooLarge(given.name))
  return { upload: { name: given.name, bytes: new Uint8Array(await given.arrayBuffer()) } }
}

/** What can be fetched depends on who fetches it. */
const addressHint = () =>
  isServed()
    ? words().serverHint
    : location.protocol === "chrome-extension:"
      ? words().extensionHint
      : words().browserHint

const ImportDialog = ({ given }: { given: File | Request | undefined }) => {
  const link = useDraft("import url", { address: "" })
  const pasted = useDraft("import paste", { text: "" })
  const [{ address }, { text }] = [link.values, pasted.values]
  const [tab, setTab] = useState<"file" | "url" | "paste">(given ? "file" : text ? "paste" : address ? "url" : "file")
  const [step, setStep] = useState<{
    reading?: boolean
    failure?: unknown
    found?: { request: Request; report: Report; onInstalled?: (() => void) | undefined }
  }>({})

  const preview = async (from: File | Request, onInstalled?: () => void) => {
    const request = await requestOf(from)
    setStep({ found: { request, onInstalled, report: await previewOf(request) } })
  }
  const take = (from: File | Request) => {
    setStep({ reading: true })
    preview(from).catch((failure) => setStep({ failure }))
  }
  useEffect(() => given && take(given), [])

  return (
    <Dialog title={words().title} wide={step.found !== undefined} onClose={closeDialog}>
      {step.found ? (
        <Review {...step.found} onBack={() => setStep({})} />
      ) : (
        <Tabs
          tabs={[
            ["file", words().file],
            ["url", words().url],
            ["paste", words().paste],
          ]}
          current={tab}
          onChange={setTab}
        >
          {tab === "file" && (
            <>
              <div class="drop">
                <Icon name="upload" />
                <p class="muted" aria-live="polite">
                  {step.reading ? words().reading : words().drop}
                </p>
                <FileButton accept=".md,.zip,.skill,.gz,.tgz" onFile={take}>
                  {words().choose}
                </FileButton>
              </div>
              {step.failure !== undefined && <Failure cause={step.failure} />}
            </>
          )}
          {tab === "url" && (
            <Form
              submit={words().preview}
              draft={link}
              onSubmit={() => preview({ source: address.trim() }, () => link.settle({ address }))}
            >
              <TextField
                label={words().address}
                hint={addressHint()}
                placeholder="https://"
                required
                mono
                value={address}
                onInput={(typed) => link.set("address", typed)}
              />
            </Form>
          )}
          {tab === "paste" && (
            <Form
              submit={words().preview}
              draft={pasted}
              onSubmit={() => preview(new File([text], "SKILL.md"), () => pasted.settle({ text }))}
            >
              <TextField
                label={words().text}
                placeholder={"---\nname: …\ndescription: …\n---"}
                required
                mono
                rows={10}
                value={text}
                onInput={(typed) => pasted.set("text", typed)}
              />
            </Form>
          )}
        </Tabs>
      )}
    </Dialog>
  )
}

/** Nothing is stored until the user has seen what would come in. */
export const openImport = (given?: File | Request) => openDialog(() => <ImportDialog given={given} />)
