// An IndexedDB database as JSON, with its layout, so that it can be made again without the code that made it.
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })

export const dumpIndexedDb = async (indexedDB, name) => {
  const db = await done(indexedDB.open(name))
  const stores = []
  for (const storeName of db.objectStoreNames) {
    const store = db.transaction(storeName).objectStore(storeName)
    const indexes = Array.from(store.indexNames, (one) => store.index(one)).map(({ name, keyPath, unique }) => ({
      name,
      keyPath,
      unique,
    }))
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())])
    stores.push({ name: storeName, keyPath: store.keyPath, indexes, keys, values })
  }
  db.close()
  return JSON.stringify({ version: db.version, stores }, (_, value) =>
    value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : value,
  )
}

export const loadIndexedDb = async (indexedDB, name, dump) => {
  const { version, stores } = JSON.parse(dump, (_, value) =>
    value?.base64 === undefined ? value : new Uint8Array(Buffer.from(value.base64, "base64")),
  )
  const opening = indexedDB.open(name, version)
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, indexes, keys, values } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath })
      for (const { name, keyPath, unique } of indexes) store.createIndex(name, keyPath, { unique })
      for (const [n, value] of values.entries()) store.put(value, keyPath ? undefined : keys[n])
    }
  }
  ;(await done(opening)).close()
}
