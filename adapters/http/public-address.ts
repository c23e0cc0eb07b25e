import { lookup } from "node:dns/promises"
import ipaddr from "ipaddr.js"
import { Denied } from "../../core/kernel/errors.js"

const globalUnicast = ipaddr.parseCIDR("2000::/3")

/** Whether an IP address is on the open internet. Loopback, private, link-local, reserved and tunnelled ones are not. */
export const isPublicAddress = (address: string): boolean => {
  if (!ipaddr.isValid(address)) return false
  const parsed = ipaddr.process(address)
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(globalUnicast))
}

/** Looks a host up and refuses it unless all its addresses are public. Connect to these, or the name could change. */
export const publicAddresses = async (host: string, isAllowed = isPublicAddress) => {
  const addresses = await lookup(host.replace(/^\[|\]$/g, ""), { all: true })
  if (addresses.every(({ address }) => isAllowed(address))) return addresses
  const message = `${host} is a private or loopback address, which this server does not fetch. Upload the files instead.`
  throw new Denied({ code: "forbidden", message })
}
