import { browserBackend } from "../web/backend/browser.js"

/** The manifest names GitHub's API and then its archive host, so what is asked and what is allowed cannot differ. */
const permittedGitHub = () => {
  const patterns: ReadonlyArray<string> = chrome.runtime.getManifest().host_permissions ?? []
  const [apiUrl, codeloadUrl] = patterns.map((pattern) => pattern.replace(/\/\*$/, ""))
  return apiUrl ? { apiUrl, codeloadUrl } : {}
}

/** Each page of the extension opens the one library itself, and hears of the others' changes through the store. */
export const extensionBackend = () => browserBackend({ host: "extension", github: permittedGitHub() })
