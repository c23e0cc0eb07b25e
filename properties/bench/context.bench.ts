import { join } from "node:path"
import { openSkillbook } from "../../hosts/embed/node.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { median, ms, percentile, sample } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const QUERIES = [
  "review a contract before the release",
  "kuberentes deploy",
  "migr",
  "forecasting payroll budgets",
  "audit",
]

/** 100 skills with ten patterns each. A fifth of the patterns share one host, and differ only in their paths. */
const scopedSkills = () => {
  const patternOf = (n: number) => (n % 5 === 0 ? `shared.example/team-${n}/*` : `*.site-${n}.example`)
  const files = Array.from({ length: 100 }, (_, n) => {
    const sites = JSON.stringify(Array.from({ length: 10 }, (_, k) => patternOf(n * 10 + k)))
    return [
      `scoped-${n}/SKILL.md`,
      skillText(`scoped-${n}`, "Go.", `panelot:\n  sites: ${sites}\n  auto_suggest: true\n`),
    ]
  })
  return scratch(Object.fromEntries(files))
}

const urlOf = (n: number) =>
  n % 5 === 0 ? `https://shared.example/team-${n % 1000}/a` : `https://www.site-${n % 1000}.example/a`

/** Each search has a query of its own, and follows a change made through the same open library. */
const searchAfterChanges = async () => {
  const book = await openSkillbook({ store: join(scratch(), "library.db") })
  await book.add({ source: skillsFolder(10_000), all: true })
  const names = (await book.list()).map(({ name }) => name)
  const nameAt = (n: number) => names[(n * 97) % names.length] ?? ""
  const search = async (n: number) => {
    const query = `${nameAt(n).replace("-", " ")} ${nameAt(n + 11).split("-")[0]}`
    if ((await book.search({ query })).length === 0) throw new Error(`"${query}" found nothing`)
  }
  const first = median(await sample(1, search))
  const toggled = await sample(50, async (n) => {
    await book.disable({ name: nameAt(n + 1_000) })
    await search(n + 1)
  })
  const edited = await sample(20, async (n) => {
    const name = nameAt(n + 2_000)
    await book.edit({ name, text: skillText(name) })
    await search(n + 100)
  })
  await book.close()
  return [
    {
      work: "`disable` then `search`, 10,000 skills",
      measured: `median ${ms(median(toggled))}, p95 ${ms(percentile(toggled, 0.95))}`,
      target: "under 50 ms",
      met: median(toggled) < 50,
    },
    {
      work: "`edit` then `search`, 10,000 skills",
      measured: `median ${ms(median(edited))}; the first search ${ms(first)}`,
      target: "under a third of the first search",
      met: median(edited) < first / 3,
    },
  ]
}

const benchmark: Benchmark = async () => {
  const book = await openSkillbook({ store: join(scratch(), "library.db") })
  for (const source of [skillsFolder(2_400), scopedSkills()]) await book.add({ source, all: true })
  const { skills } = await book.index({ budget: 0 })
  await sample(300, (n) => book.load({ name: skills[(n * 7) % skills.length]?.name ?? "" }))

  const warm = async (work: string, target: number, call: (n: number) => Promise<{ length: number }>) => {
    const checked = async (n: number) => {
      if ((await call(n)).length === 0) throw new Error(`${work} found nothing`)
    }
    await sample(100, checked)
    const times = await sample(500, checked)
    const measured = `median ${ms(median(times))}, p95 ${ms(percentile(times, 0.95))}`
    return { work, measured, target: `under ${target} ms`, met: median(times) < target }
  }
  const results = [
    await warm("`index`, 2,500 skills, warm", 5, async (n) => (await book.index({ url: urlOf(n) })).skills),
    await warm("`search`, 2,500 skills, warm", 10, (n) => book.search({ query: QUERIES[n % QUERIES.length] ?? "" })),
    await warm("`suggest`, 1,000 patterns, warm", 1, (n) => book.suggest({ url: urlOf(n) })),
  ]
  await book.close()
  return [...results, ...(await searchAfterChanges())]
}

export default benchmark
