import './models.css'
import { Cpu } from 'lucide-react'
import type { ReactElement } from 'react'
import { own } from '#shared/json'
import { openPage } from '../../state/navigation'
import { useProject } from '../../state/project'
import { PageHeader } from '../../ui/page'
import { Tabs } from '../../ui/tabs'
import { ServersTab } from '../mcp/servers-tab'
import { SecretsTab } from '../secrets/secrets-tab'
import { ModelPage } from './model-page'
import { ModelsTab } from './models-tab'

const TABS = [
  { value: 'models', label: 'Models', Component: ModelsTab },
  { value: 'mcp', label: 'MCP servers', Component: ServersTab },
  { value: 'secrets', label: 'Secrets', Component: SecretsTab },
]

/** One model's settings, or without one all that the project connects to. */
export function ModelsPage({ id, tab }: { id: string; tab?: string }): ReactElement {
  const model = useProject(({ settings }) => own(settings.models, id))
  if (model) return <ModelPage id={id} model={model} />
  const { value, Component } = TABS.find((other) => other.value === tab) ?? TABS[0]!
  return (
    <>
      <PageHeader icon={Cpu} title="Models and keys" />
      <Tabs
        label="Models and keys"
        value={value}
        options={TABS}
        onChange={(next) => openPage({ kind: 'models', tab: next })}
      >
        <Component />
      </Tabs>
    </>
  )
}
