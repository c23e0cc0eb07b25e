import { useCallback, useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { Answered, useQuery } from "../backend/query.js"
import { href } from "../shell/route.js"
import { SkillSwitch } from "../skills/skill-switch.js"
import { formatMoment, formatNumber } from "../text/format.js"
import { Button } from "../ui/button.js"
import { Select } from "../ui/field.js"
import { Empty, Notice } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { Scrolls } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { Chart, type Configuration } from "../views/chart.js"
import { words } from "./text.js"
import { UseByAgent } from "./use-by-agent.js"

type Stats = Output<"stats">
type Row = Stats["skills"][number]

const PAGE = 25

const usesOf = ({ loads, commands, calls }: Row) => loads + commands + calls

/** An agent may be using a linked skill unseen. What is off, or a command, is in no model's index. */
const isUnused = (row: Row) => usesOf(row) === 0 && row.observed && row.enabled && row.kind !== "command"

const scatter = (skills: Stats["skills"], colour: (series: number) => string): Configuration => {
  const costly = skills.filter(({ listed }) => listed)
  const groups = [
    costly.filter((row) => usesOf(row) > 0),
    costly.filter(isUnused),
    costly.filter((row) => usesOf(row) === 0 && !row.observed),
  ]
  const axis = (text: string) => ({
    beginAtZero: true,
    title: { display: true, text },
    ticks: { precision: 0 },
    grace: "5%",
  })
  return {
    type: "scatter",
    data: {
      datasets: groups.map((rows, index) => ({
        label: [words().used, words().unused, words().unobserved][index],
        data: rows.map((row) => ({ x: row.listedChars, y: usesOf(row) })),
        backgroundColor: colour(index === 1 ? -1 : index),
        borderWidth: 0,
        pointRadius: index === 0 ? 5 : 3,
      })),
    },
    options: {
      scales: { x: axis(words().cost), y: axis(words().uses) },
      plugins: {
        legend: { align: "end", labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: { callbacks: { label: ({ datasetIndex, dataIndex }) => groups[datasetIndex]?.[dataIndex]?.name } },
      },
    },
  }
}

const Figures = ({ stats: { index, skills, days } }: { stats: Stats }) => {
  const [order, setOrder] = useState<"used" | "costly">("used")
  const [limit, setLimit] = useState(PAGE)
  const configure = useCallback((colour: (series: number) => string) => scatter(skills, colour), [skills])
  const rows = skills.toSorted(
    (a, b) =>
      (order === "used" ? usesOf(b) - usesOf(a) : Number(b.listed) - Number(a.listed) || usesOf(a) - usesOf(b)) ||
      b.listedChars - a.listedChars,
  )
  const figures = [
    [words().indexSize, index.chars],
    [words().listed, index.listed],
    [words().omitted, index.omitted],
    [words().unused, skills.filter(isUnused).length],
  ] as const
  return (
    <>
      <dl class="figures">
        {figures.map(([name, value]) => (
          <div key={name} class="card padded">
            <dt class="muted small">{name}</dt>
            <dd>{formatNumber(value)}</dd>
          </div>
        ))}
      </dl>
      {index.omitted > 0 && <Notice>{words().full(index.budget)}</Notice>}
      <div class="card padded">
        <Chart label={words().chart} configure={configure} />
      </div>
      <UseByAgent days={days} />
      <div>
        <Select
          label={words().order}
          options={[
            ["used", words().mostUsed],
            ["costly", words().leastEarned],
          ]}
          value={order}
          onChange={setOrder}
        />
      </div>
      <Scrolls>
        <table>
          <thead>
            <tr>
              <th>{common().name}</th>
              <th class="number">{words().uses}</th>
              <th class="number">{words().cost}</th>
              <th class="roomy">{words().lastUsed}</th>
              <th>{words().on}</th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((row) => (
              <tr key={row.name}>
                <td>
                  <a class="file" href={href(["skills", row.name])}>
                    {row.name}
                  </a>
                </td>
                <td class="number">{formatNumber(usesOf(row))}</td>
                <td class="number">
                  {row.listed ? (
                    formatNumber(row.listedChars)
                  ) : (
                    <span class="muted">{row.indexChars > 0 ? words().notListed : "–"}</span>
                  )}
                </td>
                <td class="muted roomy">
                  {row.lastUsedAt ? formatMoment(row.lastUsedAt) : row.observed ? "–" : words().unobserved}
                </td>
                <td>
                  <SkillSwitch name={row.name} on={row.enabled} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
      {rows.length > limit && <Button onClick={() => setLimit(limit + 4 * PAGE)}>{common().showMore}</Button>}
    </>
  )
}

export const Usage = () => (
  <Page title={words().usage} about={words().usageAbout}>
    <Answered to={useQuery("stats", {})}>
      {(stats) =>
        stats.skills.length === 0 ? (
          <Empty icon="chart" title={words().noUsage} text={words().noUsageHint} />
        ) : (
          <Figures stats={stats} />
        )
      }
    </Answered>
  </Page>
)
