import { useCallback, useMemo } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { formatNumber } from "../text/format.js"
import { Chart, type Configuration } from "../views/chart.js"
import { words } from "./text.js"

const DAYS = 30
const DAY_MS = 86_400_000

const seriesOf = (days: Output<"stats">["days"]) => {
  const dates = Array.from({ length: DAYS }, (_, n) =>
    new Date(Date.now() - (DAYS - 1 - n) * DAY_MS).toJSON().slice(0, 10),
  )
  const recent = days.filter(({ day }) => dates.includes(day))
  const agents = Array.from(
    Map.groupBy(recent, ({ agent }) => agent),
    ([agent, own]) => ({
      agent,
      total: own.reduce((sum, { uses }) => sum + uses, 0),
      data: dates.map((date) => own.find(({ day }) => day === date)?.uses ?? 0),
    }),
  )
  return { dates, agents: agents.sort((a, b) => b.total - a.total) }
}

export const UseByAgent = ({ days }: Pick<Output<"stats">, "days">) => {
  const { dates, agents } = useMemo(() => seriesOf(days), [days])
  const configure = useCallback(
    (colour: (series: number) => string): Configuration => ({
      type: "bar",
      data: {
        labels: dates.map((date) => date.slice(5)),
        datasets: agents.map(({ agent, data }, n) => ({ label: agent, data, backgroundColor: colour(n) })),
      },
      options: {
        scales: {
          x: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } },
          y: { stacked: true, ticks: { precision: 0 } },
        },
        plugins: { legend: { align: "end", labels: { usePointStyle: true, boxHeight: 7 } } },
      },
    }),
    [agents],
  )
  if (agents.length === 0) return null
  return (
    <section class="card padded stack tight">
      <h2 class="minor">{words().byAgent(DAYS)}</h2>
      <p class="muted small">{agents.map(({ agent, total }) => `${agent} ${formatNumber(total)}`).join(" · ")}</p>
      <Chart label={words().byAgent(DAYS)} configure={configure} />
    </section>
  )
}
