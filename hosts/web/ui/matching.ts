/** The items that hold every typed word: first those named so, then those with the words in their name, then the rest. */
export const matching = <Item>(
  items: ReadonlyArray<Item>,
  typed: string,
  textsOf: (item: Item) => readonly [name: string, rest: string],
): ReadonlyArray<Item> => {
  const query = typed.trim().toLowerCase()
  if (query === "") return items
  const terms = query.split(/\s+/)
  const ranks: Array<Array<Item>> = [[], [], [], []]
  for (const item of items) {
    const [name = "", rest = ""] = textsOf(item).map((text) => text.toLowerCase())
    if (!terms.every((term) => name.includes(term) || rest.includes(term))) continue
    ranks[name === query ? 0 : name.startsWith(query) ? 1 : terms.every((term) => name.includes(term)) ? 2 : 3]?.push(
      item,
    )
  }
  return ranks.flat()
}

/** The names that several items have, which need something more to be told apart. */
export const repeatedNames = (items: ReadonlyArray<{ readonly name: string }>): ReadonlySet<string> =>
  new Set([...Map.groupBy(items, ({ name }) => name)].filter(([, same]) => same.length > 1).map(([name]) => name))
