export const filesOf = (files: Record<string, string | Uint8Array>) =>
  Object.entries(files).map(([path, content]) => ({
    path,
    executable: false,
    bytes: typeof content === "string" ? new TextEncoder().encode(content) : content,
  }))

export const textsOf = (files: ReadonlyArray<{ path: string; bytes: Uint8Array }>) =>
  Object.fromEntries(files.map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]))
