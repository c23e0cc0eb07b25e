import { type Offers, oncePer } from "../index/offers.js"
import { searchEngine } from "./search-engine.js"

/** Built on the first search of each catalog. */
export const searchOffers = oncePer((offers: Offers) => searchEngine(offers.all))
