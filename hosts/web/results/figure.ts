import * as Schema from "effect/Schema"
import type { Configuration } from "../views/chart.js"

const Values = Schema.optional(Schema.Array(Schema.Union(Schema.Number, Schema.String, Schema.Null)))
const Text = Schema.optional(Schema.String)
const Title = Schema.optional(Schema.Union(Schema.String, Schema.Struct({ text: Text })))
const Axis = Schema.optional(Schema.Struct({ title: Title, type: Text }))

const Trace = Schema.Struct({
  type: Schema.optionalWith(Schema.String, { default: () => "scatter" }),
  name: Text,
  mode: Text,
  orientation: Text,
  x: Values,
  y: Values,
  labels: Values,
  values: Values,
})
type Trace = typeof Trace.Type

/** The part of a Plotly figure that is drawn. Plotly itself needs inline styles and reads its labels as markup. */
export const Figure = Schema.Struct({
  data: Schema.Array(Trace),
  layout: Schema.optional(Schema.Struct({ title: Title, barmode: Text, xaxis: Axis, yaxis: Axis })),
})
export type Figure = typeof Figure.Type

export const titleOf = (title: typeof Title.from.Type | undefined) => (typeof title === "string" ? title : title?.text)

/** A pie stands alone; bars, lines and points share their axes. */
export const drawnTraces = ({ data }: Figure) =>
  data[0]?.type === "pie" ? data.slice(0, 1) : data.filter(({ type }) => ["bar", "scatter", "scattergl"].includes(type))

const pointsOf = ({ x, y }: Trace) =>
  (y ?? x ?? []).map((_, index) => ({ x: x ? x[index] : index, y: y ? y[index] : index }))

/** Bars of one name would hide each other, so later ones are numbered. */
const categoriesOf = (trace: Trace, along: "x" | "y") => {
  const seen = new Map<string, number>()
  return pointsOf(trace).map((point) => {
    const name = String(point[along])
    const n = (seen.get(name) ?? 0) + 1
    seen.set(name, n)
    return { ...point, [along]: trace.type === "bar" && n > 1 ? `${name} (${n})` : name }
  })
}

export const configurationOf = (figure: Figure, colour: (series: number) => string): Configuration => {
  const traces = drawnTraces(figure)
  const [first] = traces
  const heading = (title: typeof Title.from.Type | undefined) => ({
    display: Boolean(titleOf(title)),
    text: titleOf(title),
  })
  const title = heading(figure.layout?.title)
  if (first?.type === "pie") {
    const data = [...(first.values ?? [])]
    const datasets = [{ data, backgroundColor: data.map((_, index) => colour(index)) }]
    return { type: "pie", data: { labels: [...(first.labels ?? [])], datasets }, options: { plugins: { title } } }
  }

  const along = first?.orientation === "h" ? "y" : "x"
  const hasBars = traces.some(({ type }) => type === "bar")
  const named = hasBars || traces.some((trace) => trace[along]?.some((value) => typeof value === "string"))
  const axis = (name: "x" | "y") => {
    const layout = figure.layout?.[`${name}axis`]
    const shared = { title: heading(layout?.title), stacked: figure.layout?.barmode === "stack" }
    if (named && name === along) return { ...shared, type: "category" as const, grid: { display: false } }
    return { ...shared, type: layout?.type === "log" ? ("logarithmic" as const) : ("linear" as const) }
  }
  const datasets = traces.map((trace, index) => ({
    type: trace.type === "bar" ? ("bar" as const) : ("line" as const),
    label: trace.name,
    data: named ? categoriesOf(trace, along) : pointsOf(trace),
    showLine: trace.mode?.includes("lines") ?? true,
    backgroundColor: colour(index),
    borderColor: colour(index),
    borderRadius: 3,
    maxBarThickness: 56,
  }))
  return {
    type: hasBars ? "bar" : "line",
    data: { datasets },
    options: {
      indexAxis: along,
      scales: { x: axis("x"), y: axis("y") },
      plugins: { title, legend: { display: traces.length > 1 } },
    },
  }
}
