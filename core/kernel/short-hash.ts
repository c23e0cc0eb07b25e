/** FNV-1a, in 30 bits. Keys may collide, so it only says where to look. */
export const hashOf = (key: string): number => {
  let hash = 0x811c9dc5
  for (let n = 0; n < key.length; n++) hash = Math.imul(hash ^ key.charCodeAt(n), 0x01000193)
  return hash >>> 2
}
