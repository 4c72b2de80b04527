import type { ReactElement, ReactNode } from 'react'
import type { ExportOptions } from '#shared/api/export'
import { EXPORT_FORMATS, labelOf, switchesOf, type ExportSwitch } from '#shared/api/export-formats'
import { defaultsOf, modelLabel } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { useProject } from '../../state/project'
import { Checkbox, Select, type Option } from '../../ui/fields'
import { Segmented } from '../../ui/tabs'
import { chooseExport, type ExportSettings } from './settings'

const FORMATS = EXPORT_FORMATS.map((value) => ({ value, label: labelOf(value) }))

const SCOPES: Option<ExportSettings['scope']>[] = [
  { value: 'tool', label: 'This tool' },
  { value: 'project', label: 'Whole project' },
]

const SWITCHES: Record<ExportSwitch, { label: string; title: string }> = {
  plainZod: { label: 'Plain Zod', title: 'Hand LangChain the Zod schema itself, which changes what the model sees' },
  agent: { label: 'LangGraph agent', title: 'Add an agent with the project’s system prompt and model' },
  tests: { label: 'Cases as Vitest', title: 'Add the cases as a test file, which needs the agent' },
  strict: { label: 'Strict mode', title: 'Rewrite the schemas for OpenAI’s strict mode' },
}

/** `children` are the buttons at its right. */
export function OptionBar({ options, children }: { options: ExportOptions; children: ReactNode }): ReactElement {
  const variants = Object.keys(useProject((project) => project.variants))
  const models = Object.keys(useProject((project) => project.settings.models) ?? {})
  const defaultModel = useProject((project) => defaultsOf(project.settings).model)
  const hasAgent = options.agent || options.tests
  return (
    <>
      <div className="row wrap">
        <Select
          aria-label="Format"
          options={FORMATS}
          value={options.format}
          onChange={(format) => chooseExport({ format })}
        />
        <Segmented
          label="What to export"
          options={SCOPES}
          value={options.tools ? 'tool' : 'project'}
          onChange={(scope) => chooseExport({ scope })}
        />
        <span className="grow" />
        <div className="row">{children}</div>
      </div>
      <div className="row wrap export-switches">
        {switchesOf(options.format).map((name) => (
          <Checkbox
            key={name}
            {...SWITCHES[name]}
            value={(name === 'agent' ? hasAgent : options[name]) ?? false}
            onChange={(isOn) => chooseExport({ [name]: isOn, ...(name === 'agent' && !isOn && { tests: false }) })}
          />
        ))}
        {variants.length > 0 && (
          <Select
            aria-label="Variant"
            options={[BASE_VARIANT, ...variants].map((value) => ({ value, label: `Variant: ${value}` }))}
            value={options.variant ?? BASE_VARIANT}
            onChange={(variant) => chooseExport({ variant })}
          />
        )}
        {hasAgent && models.length > 0 && (
          <Select
            aria-label="The agent’s model"
            options={[...new Set([defaultModel, ...models])].map((value) => ({
              value,
              label: `Model: ${modelLabel(value)}`,
            }))}
            value={options.model ?? defaultModel}
            onChange={(model) => chooseExport({ model: model === defaultModel ? undefined : model })}
          />
        )}
      </div>
    </>
  )
}
