import { reasonOf } from "../../../core/kernel/errors.js"
import { Field, Select, TextField } from "../ui/field.js"
import { lazy } from "../ui/lazy.js"
import type { SchemaField } from "./schema-fields.js"
import { words } from "./text.js"

const CsvEditor = lazy(() => import("./csv-editor.js").then((module) => module.CsvEditor))

const inputTypes = new Map([
  ["date", "date"],
  ["email", "email"],
  ["uri", "url"],
])

export const parseField = (field: SchemaField, text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch (cause) {
    throw new Error(words().badJson(field.label ?? words().input, reasonOf(cause)))
  }
}

const choiceLabel = (choice: unknown) =>
  choice === true
    ? words().yes
    : choice === false
      ? words().no
      : typeof choice === "string"
        ? choice
        : JSON.stringify(choice)

interface Props {
  field: SchemaField
  value: string
  onInput: (value: string) => void
}

export const SchemaControl = ({ field, value, onInput }: Props) => {
  const { hint, required, control } = field
  const about = { label: field.label ?? words().input, hint, optional: !required && field.key !== undefined }
  const text = { ...about, required, value, onInput }
  switch (control) {
    case "csv":
      return <CsvEditor label={about.label} hint={hint} text={value} onChange={onInput} />
    case "choice": {
      const choices = field.choices.map((choice) => [JSON.stringify(choice), choiceLabel(choice)] as const)
      return (
        <Field {...about}>
          {(ids) => (
            <Select
              {...ids}
              required={required}
              options={[["", words().choose], ...choices]}
              value={value}
              onChange={onInput}
            />
          )}
        </Field>
      )
    }
    case "number":
    case "integer":
      return <TextField {...text} attributes={{ type: "number", step: control === "integer" ? 1 : "any" }} />
    case "json":
      return <TextField {...text} hint={`${words().asJson} ${hint ?? ""}`} mono rows={4} />
    case "long-text":
      return <TextField {...text} rows={8} />
    case "text":
      return <TextField {...text} attributes={{ type: inputTypes.get(field.format ?? "") ?? "text" }} />
  }
}
