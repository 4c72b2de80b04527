import './tabs.css'
import { Tabs as Radix, ToggleGroup } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import type { Option } from './fields'

interface ChoiceProps<Value extends string> {
  label: string
  value: Value
  options: readonly Option<Value>[]
  onChange: (value: Value) => void
}

/** A strip of tabs over `children`, which is the chosen tab's content and fills the height that is left. */
export function Tabs<Value extends string>(props: ChoiceProps<Value> & { children: ReactNode }): ReactElement {
  const { label, value, options, onChange, children } = props
  return (
    <Radix.Root className="tabs" value={value} onValueChange={(next) => onChange(next as Value)}>
      <div className="tab-strip">
        <Radix.List aria-label={label}>
          {options.map((option) => (
            <Radix.Trigger key={option.value} value={option.value}>
              {option.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
      </div>
      <Radix.Content className="tab-content" value={value} tabIndex={-1}>
        {children}
      </Radix.Content>
    </Radix.Root>
  )
}

/** One of a few choices, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactElement {
  return (
    <ToggleGroup.Root
      className="segmented"
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}
