import { expect, it } from "vitest"
import { configurationOf } from "./figure.js"

it("draws bars of one name side by side", () => {
  const { data } = configurationOf({ data: [{ type: "bar", x: ["a", "b", "a"], y: [1, 2, 3] }] }, () => "red")
  expect(data.datasets[0].data).toEqual([
    { x: "a", y: 1 },
    { x: "b", y: 2 },
    { x: "a (2)", y: 3 },
  ])
})
