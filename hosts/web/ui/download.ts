/** Hands bytes to the browser to save. */
export const download = (name: string, bytes: Uint8Array | Blob) => {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }))
  Object.assign(document.createElement("a"), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
