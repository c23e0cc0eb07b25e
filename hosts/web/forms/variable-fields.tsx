import type { Variable } from "../../../core/catalog/skill/card.js"
import { variableProblem } from "../../../core/conversation/commands/variables.js"
import type { Draft } from "../ui/draft.js"
import { Field, Select, TextField } from "../ui/field.js"
import { words } from "./text.js"

export const defaultsOf = (variables: ReadonlyArray<Variable>) =>
  Object.fromEntries(variables.map((variable) => [variable.key, variable.default ?? ""]))

/** Throws what is wrong, by the labels that the form shows. The library would name the keys. */
export const requireValid = (variables: ReadonlyArray<Variable>, values: Draft["values"]) => {
  const problems = variables.flatMap((variable) => {
    const { key, label, type } = variable
    const value = values[key]?.trim() || (variable.default ?? "")
    return variableProblem(variable, value) ? words().needs(label, value ? type : "text") : []
  })
  if (problems.length > 0) throw new Error(problems.join(" "))
}

interface Props {
  variables: ReadonlyArray<Variable>
  draft: Draft
}

/** One control for each variable of a slash command, by its type. */
export const VariableFields = ({ variables, draft }: Props) => (
  <>
    {variables.map(({ key, label, type, options = [], required }) => {
      const value = draft.values[key] ?? ""
      const set = (next: string) => draft.set(key, next)
      return type === "select" ? (
        <Field key={key} label={label} optional={!required}>
          {(control) => (
            <Select
              {...control}
              required={required}
              options={[["", words().choose], ...options.map((option) => [option, option] as const)]}
              value={value}
              onChange={set}
            />
          )}
        </Field>
      ) : (
        <TextField
          key={key}
          label={label}
          optional={!required}
          required={required}
          grows={type === "text"}
          attributes={{ type }}
          value={value}
          onInput={set}
        />
      )
    })}
  </>
)
