import { portableHashing } from "../../../adapters/sha256/portable.js"
import { fence } from "../../../core/conversation/commands/block.js"
import type { WebPage } from "./current-page.js"
import { readSelection } from "./selection.js"

/** What a command may say of the page. Each has a value, so that no placeholder is left in a prompt. */
export const pageVariables = async (page: WebPage | undefined) => {
  const selection = page && (await readSelection(page))
  return {
    PAGE_URL: page?.url.href ?? "",
    PAGE_TITLE: page?.title ?? "",
    SELECTION: selection && "text" in selection ? selection.text : "",
  }
}

/** How much of the page a skill's text asks for by itself. */
export const pageUse = (body: string) =>
  /\{\{\s*SELECTION\s*\}\}/.test(body) ? "selection" : /\{\{\s*PAGE_(URL|TITLE)\s*\}\}/.test(body) ? "address" : "none"

/** The page, for a skill that has no place for it. */
export const pageBlock = ({ PAGE_TITLE, PAGE_URL, SELECTION }: Awaited<ReturnType<typeof pageVariables>>) => {
  const lines = [`Title: ${PAGE_TITLE}`, `URL: ${PAGE_URL}`, ...(SELECTION ? ["Selection:", SELECTION] : [])]
  return fence(portableHashing, "the web page that the user is reading", lines.join("\n"))
}
