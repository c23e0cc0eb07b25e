import { expect, it } from "vitest"
import { factOf, given } from "../ledger/given.fixture.js"
import { evolve } from "../ledger/rows/project.js"
import { Rows } from "../ledger/rows/rows.js"
import { decideFirstUse, decidePin, decideTrust, decideUntrust } from "./decide.js"

const skill = { id: "1", name: "acme/a", digest: "sha256:one" }
const plain = { network: false, unconfined: false, scopes: [] }
const trusted = (digest, grant = plain, previous = undefined) => ({
  type: "SkillTrusted",
  data: { id: "1", name: "acme/a", trust: { digest, grant }, ...(previous && { previous }) },
})
const key = (publicKey) => ({ namespace: "acme", publicKey })
const pinned = (publicKey, previous = undefined) => ({
  type: "NamespaceKeyPinned",
  data: { ...key(publicKey), ...(previous && { previous }) },
})

it("trusts the same content with the same grant once", () => {
  given()
    .when((rows) => decideTrust(rows, skill, plain))
    .emits(trusted("sha256:one"))
  given(trusted("sha256:one"))
    .when((rows) => decideTrust(rows, skill, plain))
    .emits()
})

it("records new content, or a new grant, anew", () => {
  const online = { ...plain, network: true }
  given(trusted("sha256:old"))
    .when((rows) => decideTrust(rows, skill, plain))
    .emits(trusted("sha256:one"))
  given(trusted("sha256:one"))
    .when((rows) => decideTrust(rows, skill, online))
    .emits(trusted("sha256:one", online))
})

it("withdraws only trust that was given", () => {
  given()
    .when((rows) => decideUntrust(rows, skill))
    .emits()
  given(trusted("sha256:one"))
    .when((rows) => decideUntrust(rows, skill))
    .emits({ type: "SkillUntrusted" })
})

it("takes a registry's key once, and afterwards only the user's", () => {
  given()
    .when((rows) => decideFirstUse(rows, key("A")))
    .emits(pinned("A"))
  given(pinned("A"))
    .when((rows) => decideFirstUse(rows, key("A")))
    .emits()
  given(pinned("A"))
    .when((rows) => decideFirstUse(rows, key("B")))
    .refuses("key-changed", "namespace acme")
  given(pinned("A"))
    .when((rows) => decidePin(rows, key("B")))
    .emits(pinned("B", "A"))
})

it("can take back each change, and take that back", () => {
  const first = trusted("sha256:old")
  const undo = ({ type, data }) => factOf({ type, data }).definition.opposite(data)
  let before = Rows.empty
  for (const fact of [first, trusted("sha256:one", plain, first.data.trust), pinned("A"), pinned("B", "A")]) {
    const after = evolve(before, [factOf(fact)])
    expect(new Map(evolve(after, undo(fact)).entries())).toEqual(new Map(before.entries()))
    expect(new Map(evolve(before, undo(fact).flatMap(undo)).entries())).toEqual(new Map(after.entries()))
    before = after
  }
})
