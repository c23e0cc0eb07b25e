import { type Finding, isCode, type Severity, worstFirst } from "../../../core/inspect/finding.js"
import { language } from "../shell/preferences.js"
import { abilityWords, words } from "./text.js"

const tones: Record<Severity, string> = { low: "", medium: "warning", high: "danger" }

/** The worst level among findings, if it is medium or high. */
export const RiskBadge = ({ findings }: { findings: ReadonlyArray<Finding> }) => {
  const level = worstFirst(findings)[0]?.severity ?? "low"
  return level === "low" ? null : <span class={`badge ${tones[level]}`}>{words().risks[level]}</span>
}

interface Props {
  findings: ReadonlyArray<Finding>
  /** Where a file can be read. */
  linkTo?: (path: string) => string
}

/** What a skill can do, worst first, each with its places. */
export const Findings = ({ findings, linkTo }: Props) => {
  if (findings.length === 0) return <p class="muted small">{words().none}</p>
  const groups = [...Map.groupBy(worstFirst(findings), ({ severity, code }) => `${severity} ${code}`)]
  return (
    <ul class="findings stack tight small" aria-label={words().title}>
      {groups.map(([key, group]) => {
        const [first] = group
        return (
          first && (
            <li key={key}>
              <details open={first.severity !== "low" && group.length <= 5}>
                <summary>
                  <span class={`badge ${tones[first.severity]}`}>{words().levels[first.severity]}</span>{" "}
                  <strong>{isCode(first.code) ? abilityWords()[first.code] : first.code}</strong> ({group.length})
                </summary>
                {group.map(({ path, line, message, subject }) => (
                  <p key={`${path}:${line} ${subject}`}>
                    <a class="mono" href={linkTo?.(path)}>
                      {path}:{line}
                    </a>{" "}
                    {language.value === "en" ? message : subject}
                  </p>
                ))}
              </details>
            </li>
          )
        )
      })}
    </ul>
  )
}
