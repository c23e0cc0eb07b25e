import { useEffect, useMemo, useRef, useState } from "preact/hooks"
import { scopesOf } from "../../../core/runnable/package/manifest.js"
import type { Runnable } from "../../../core/runnable/schemas.js"
import type { Output } from "../backend/backend.js"
import { call } from "../backend/library.js"
import { codeOf } from "../backend/refusal.js"
import { inputOf, schemaFields } from "../forms/schema-fields.js"
import { parseField, SchemaControl } from "../forms/schema-form.js"
import { Result } from "../results/result.js"
import { useDraft } from "../ui/draft.js"
import { Field, Select } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Failure, Notice } from "../ui/notice.js"
import { Authorize } from "./authorize.js"
import { words } from "./text.js"

const Outcome = ({ result, format }: { result: Output<"chain">; format: string }) => {
  const section = useRef<HTMLElement>(null)
  useEffect(() => section.current?.scrollIntoView({ behavior: "smooth" }), [])
  return (
    <section ref={section} class="stack outcome" aria-label={words().result}>
      {result.success ? <Result data={result.data} format={format} /> : <Failure cause={result.error} />}
      <p class="muted small">
        {words().trace} <code>{result.traceId}</code>
      </p>
    </section>
  )
}

/** The form of a skill's input, the skills that follow it in a chain, and the result. */
export const RunForm = ({ skill, all }: { skill: Runnable; all: ReadonlyArray<Runnable> }) => {
  const fields = useMemo(() => schemaFields(skill.manifest.schema?.input, skill.manifest.input_format), [])
  const draft = useDraft(`run ${skill.id}`, Object.fromEntries(fields.map(({ key = "", initial }) => [key, initial])))
  const typed = fields.map(({ key = "" }) => draft.values[key] ?? "")
  const [following, setFollowing] = useState<ReadonlyArray<string>>([])
  const [granted, setGranted] = useState({ scopes: "", token: "" })
  const [outcome, setOutcome] = useState<{ result: Output<"chain">; format: string }>()

  const ready = all.filter(({ status }) => status === "ready")
  const steps = [skill, ...following.flatMap((id) => ready.filter((other) => other.id === id))]
  // A chosen step that can no longer run stays in view, and holds up the chain.
  const stuck = [...new Set(following)].filter((id) => !ready.some((other) => other.id === id))
  const statusOf = (id: string) => words().statuses[all.find((other) => other.id === id)?.status ?? "removed"]
  const scopes = [...new Set(steps.flatMap(({ manifest }) => scopesOf(manifest)))]
  const token = granted.scopes === scopes.join() ? granted.token : ""
  const run = async () => {
    setOutcome(undefined)
    const request = { skills: steps.map(({ id }) => id), input: inputOf(fields, typed, parseField) }
    const result = await call("chain", request, token || undefined).catch((cause) => {
      if (codeOf(cause) === "unauthenticated") setGranted({ scopes: "", token: "" })
      throw cause
    })
    if (!result.success && result.error.code === "unauthenticated") setGranted({ scopes: "", token: "" })
    setOutcome({ result, format: (steps.at(-1) ?? skill).manifest.output_format })
  }
  const next = (chosen: string, place: number) => (
    <Field label={place === 0 ? words().next : words().later}>
      {(ids) => (
        <Select
          {...ids}
          options={[
            ["", words().nothing],
            ...ready.map(({ id }) => [id, id] as const),
            ...(stuck.includes(chosen) ? [[chosen, chosen] as const] : []),
          ]}
          value={chosen}
          onChange={(id) => setFollowing(id ? following.toSpliced(place, 1, id) : following.slice(0, place))}
        />
      )}
    </Field>
  )
  return (
    <>
      <Form
        submit={words().title}
        draft={draft}
        onSubmit={run}
        disabled={stuck.length > 0 || (scopes.length > 0 && !token)}
      >
        {fields.map((field, index) => (
          <SchemaControl
            key={field.key}
            field={field}
            value={typed[index] ?? ""}
            onInput={(value) => draft.set(field.key ?? "", value)}
          />
        ))}
        {(ready.length > 1 || following.length > 0) && <div class="row wrap">{[...following, ""].map(next)}</div>}
        {stuck.map((id) => (
          <Notice key={id} tone="error">
            {words().stuck(id, statusOf(id))}
          </Notice>
        ))}
        {scopes.length > 0 && (
          <Authorize
            scopes={scopes}
            token={token}
            onToken={(made) => setGranted({ scopes: scopes.join(), token: made })}
          />
        )}
      </Form>
      {outcome && <Outcome {...outcome} />}
    </>
  )
}
