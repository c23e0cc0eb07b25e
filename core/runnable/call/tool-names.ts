const longest = 64

/** The MCP host's own tools, which no skill may shadow. */
const reserved = ["load_skill", "list_skills", "search_skills", "read_skill_file"]

/**
 * The MCP tool name of each id. Where ids would share a name, each of them ends in a hash of its id instead,
 * so a name that a client has approved never passes from one skill to another that is installed beside it.
 */
export const toolNames = (ids: ReadonlyArray<string>, hash: (id: string) => string): ReadonlyMap<string, string> => {
  const plain = (id: string) => id.replace(/[^A-Za-z0-9_-]/g, "_")
  const hashed = (id: string) => `${plain(id).slice(0, longest - 13)}-${hash(id).slice(0, 12)}`
  const claims = new Map<string, number>()
  for (const name of [...reserved, ...ids.map(plain), ...ids.map(hashed)]) claims.set(name, (claims.get(name) ?? 0) + 1)
  const isFree = (name: string) => name.length <= longest && claims.get(name) === 1
  return new Map(ids.map((id) => [id, isFree(plain(id)) ? plain(id) : hashed(id)]))
}
