// The commonest pairs of a `Field` and its control.
import type { ReactElement } from 'react'
import { Field, NumberInput, TextArea, TextInput, type FieldProps, type InputProps } from './fields'

export function TextField({ label, hint, error, ...input }: FieldProps & InputProps<string>): ReactElement {
  return (
    <Field label={label} hint={hint} error={error}>
      <TextInput {...input} />
    </Field>
  )
}

/** An empty box is undefined, so that the setting leaves its file. */
export function OptionalTextField(
  props: FieldProps & InputProps<string | undefined> & { isMultiline?: boolean },
): ReactElement {
  const { label, hint, value = '', onChange, isMultiline, ...rest } = props
  const Box = isMultiline ? TextArea : TextInput
  return (
    <Field label={label} hint={hint}>
      <Box {...rest} value={value} onChange={(text) => onChange(text || undefined)} />
    </Field>
  )
}

/** A whole number from 1 up. `unset` says what holds while the box is empty. */
export function CountField(
  props: FieldProps & InputProps<number | undefined> & { unset: number | string; max?: number },
): ReactElement {
  const { label, hint, unset, ...input } = props
  return (
    <Field label={label} hint={hint}>
      <NumberInput isInteger min={1} placeholder={String(unset)} {...input} />
    </Field>
  )
}
