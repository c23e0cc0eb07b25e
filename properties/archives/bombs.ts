import { constants, crc32, deflateRawSync, gzipSync } from "node:zlib"
import { MiB } from "../../core/files/tree/limits.js"
import { forgeZip, tarHeader } from "./forge.js"

const zeros = () => Buffer.alloc(10 * MiB)
const times = <Item>(count: number, make: (n: number) => Item) => Array.from({ length: count }, (_, n) => make(n))

const manyEntries = (size: number) => {
  const [packed, crc] = [deflateRawSync(zeros()), crc32(zeros())]
  return forgeZip(times(1000, (n) => ({ path: `${n}.bin`, packed, claims: { size, crc } })))
}

const oneEntry = (size: number) => {
  const block = deflateRawSync(zeros(), { finishFlush: constants.Z_FULL_FLUSH })
  const packed = Buffer.concat([...times(1000, () => block), deflateRawSync("")])
  return forgeZip([{ path: "zeros.bin", packed, claims: { size } }])
}

const tarGz = () => {
  const content = gzipSync(zeros())
  const files = times(1000, (n) => [gzipSync(tarHeader(`${n}.bin`, "0", 10 * MiB)), content])
  return Buffer.concat([...files.flat(), gzipSync(Buffer.alloc(1024))])
}

/** Archives of about 10 MiB that hold 10 GB of zeros. */
export const bombs = {
  "a ZIP with true sizes": () => manyEntries(10 * MiB),
  "a ZIP that claims small files": () => manyEntries(1000),
  "a ZIP that claims just under the limit": () => oneEntry(1000 * MiB),
  "a tar.gz": tarGz,
}
