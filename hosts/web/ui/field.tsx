import type { ComponentChildren, InputHTMLAttributes, TargetedKeyboardEvent } from "preact"
import { useId } from "preact/hooks"
import { Icon } from "./icon.js"
import { common } from "./text.js"

interface FieldProps {
  label: string
  hint?: string | undefined
  optional?: boolean
  /** Given the attributes that tie a control to its label and hint. */
  children: (control: { id: string; "aria-describedby": string | undefined }) => ComponentChildren
}

export const Field = ({ label, hint, optional, children }: FieldProps) => {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>
        {label} {optional && <span class="muted">({common().optional})</span>}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} class="muted small">
          {hint}
        </p>
      )}
    </div>
  )
}

interface TextProps extends Omit<FieldProps, "children">, Pick<InputHTMLAttributes<HTMLInputElement>, "placeholder"> {
  value: string
  onInput: (value: string) => void
  required?: boolean
  mono?: boolean
  /** More than one makes a text area. */
  rows?: number
  /** Starts as one line, where Enter submits, but keeps the line breaks of pasted text and of Shift Enter. */
  grows?: boolean
  attributes?: Pick<InputHTMLAttributes<HTMLInputElement>, "type" | "min" | "max" | "step" | "autocomplete">
}

const submitOnEnter = (event: TargetedKeyboardEvent<HTMLTextAreaElement>) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return
  event.preventDefault()
  event.currentTarget.form?.requestSubmit()
}

export const TextField = ({
  label,
  hint,
  optional,
  onInput,
  mono,
  rows = 1,
  grows,
  attributes,
  ...rest
}: TextProps) => (
  <Field label={label} hint={hint} optional={optional}>
    {(control) => {
      const shared = {
        ...control,
        ...rest,
        class: `input ${mono ? "mono" : ""} ${grows ? "grows" : ""}`,
        spellcheck: !mono,
      }
      return rows > 1 || grows ? (
        <textarea
          {...shared}
          rows={rows}
          onKeyDown={grows ? submitOnEnter : undefined}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      ) : (
        <input {...shared} {...attributes} onInput={(event) => onInput(event.currentTarget.value)} />
      )
    }}
  </Field>
)

interface SelectProps<Value extends string> {
  options: ReadonlyArray<readonly [Value, string]>
  value: Value
  onChange: (value: Value) => void
  required?: boolean
  /** Names a select that stands outside a Field. */
  label?: string
}

export const Select = <Value extends string>({ options, onChange, label, ...rest }: SelectProps<Value>) => (
  <select
    {...rest}
    class={`input ${label ? "fit" : ""}`}
    aria-label={label}
    onChange={(event) => {
      const chosen = options[event.currentTarget.selectedIndex]
      if (chosen) onChange(chosen[0])
    }}
  >
    {options.map(([value, text]) => (
      <option key={value} value={value}>
        {text}
      </option>
    ))}
  </select>
)

interface SearchProps {
  label: string
  value: string
  onInput: (value: string) => void
  /** Empty to belong to no form, so that Enter does not send the one around it. */
  form?: string
}

export const SearchBox = ({ label, value, onInput, form }: SearchProps) => (
  <div class="search">
    <Icon name="search" />
    <input
      type="search"
      class="input"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
      form={form}
    />
  </div>
)

interface CheckProps {
  checked: boolean
  onChange: (checked: boolean) => void
  /** Some of what it stands for is checked. */
  partly?: boolean
  /** Makes it one of a group of radio buttons. */
  group?: string
  children: ComponentChildren
}

export const Check = ({ checked, partly = false, onChange, group, children }: CheckProps) => (
  <label class="row">
    <input
      type={group ? "radio" : "checkbox"}
      name={group}
      checked={checked}
      indeterminate={partly}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    {children}
  </label>
)
