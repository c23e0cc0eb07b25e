import type { Variable } from "../../../core/catalog/skill/card.js"
import { Field, Select, TextField } from "../ui/field.js"
import { words } from "./text.js"

export type Values = ReadonlyMap<string, string>

export const defaultsOf = (variables: ReadonlyArray<Variable>): Values =>
  new Map(variables.map((variable) => [variable.key, variable.default ?? ""]))

interface Props {
  variables: ReadonlyArray<Variable>
  values: Values
  onChange: (values: Values) => void
}

/** One control for each variable of a slash command, by its type. */
export const VariableFields = ({ variables, values, onChange }: Props) => (
  <>
    {variables.map(({ key, label, type, options = [], required }) => {
      const value = values.get(key) ?? ""
      const set = (next: string) => onChange(new Map(values).set(key, next))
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
          attributes={{ type }}
          value={value}
          onInput={set}
        />
      )
    })}
  </>
)
