import { useState } from "preact/hooks"
import type { SlashCommand } from "../../../core/conversation/commands/slash-command.js"
import { renderSiteInstructions } from "../../../core/conversation/index/skill-index.js"
import { call } from "../../web/backend/library.js"
import { Answered, useRead } from "../../web/backend/query.js"
import { CommandForm } from "../../web/palette/command-form.js"
import { closeDialog, Dialog, openDialog } from "../../web/ui/dialog.js"
import { Check } from "../../web/ui/field.js"
import { currentPage } from "../page/current-page.js"
import { pageBlock, pageUse, pageVariables } from "../page/prompt.js"
import { SelectionPreview } from "./selection-preview.js"
import { useInstructionsAt } from "./site-instructions.js"
import { words } from "./text.js"

const PageForm = ({ command, body, rest }: { command: SlashCommand; body: string; rest: string }) => {
  const page = currentPage.value
  const sites = useInstructionsAt(page?.url)
  const [wanted, setWanted] = useState(true)
  // Fixed on composing, so that the prompt stays as it is when the user turns to the tab it is meant for.
  const [preface, setPreface] = useState("")
  const use = pageUse(body)
  const attaches = page && use === "none" && wanted

  const supply = async () => {
    const variables = await pageVariables(page)
    setPreface([renderSiteInstructions(sites), attaches && pageBlock(variables)].filter(Boolean).join("\n\n"))
    return variables
  }
  return (
    <CommandForm command={command} rest={rest} preface={preface} supply={supply} onBack={closeDialog}>
      {page && use === "none" && (
        <Check checked={wanted} onChange={setWanted}>
          {words().attach}
        </Check>
      )}
      {page && (attaches || use === "selection") && <SelectionPreview key={page.tabId} page={page} />}
    </CommandForm>
  )
}

const RunCommand = ({ line, rest }: { line: string; rest: string }) => {
  const answer = useRead(line, async () => {
    const command = await call("commandShow", { line })
    return { command, body: (await call("show", { name: command.name })).body }
  })
  return (
    <Dialog key={answer.data?.command.name} title={line} wide onClose={closeDialog}>
      <Answered to={answer}>{(found) => <PageForm {...found} rest={rest} />}</Answered>
    </Dialog>
  )
}

export const openCommand = (line: string, rest = "") => openDialog(() => <RunCommand line={line} rest={rest} />)
