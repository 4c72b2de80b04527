import { ChevronDown, Cpu, FlaskConical, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { modelIds, modelLabel } from '#shared/format/settings'
import { openPage } from '../../state/navigation'
import { useProject } from '../../state/project'
import { pickModels, useModels } from '../../state/results'
import { Button } from '../../ui/button'
import { Menu, type MenuAction, type MenuItems } from '../../ui/menu'

/** `isSingle` leaves out the choice of further models. */
export function ModelPicker({ isSingle }: { isSingle?: boolean }): ReactElement {
  const ids = modelIds(useProject((project) => project.settings))
  const models = useModels().slice(0, isSingle ? 1 : undefined)
  const beside = (id: string): MenuAction => ({
    label: `Also ${modelLabel(id)}`,
    isChecked: models.includes(id),
    run: () => pickModels(models.includes(id) ? models.filter((other) => other !== id) : [...models, id]),
  })
  const others = isSingle ? [] : ids.filter((id) => id !== models[0] && id !== 'script')
  const items: MenuItems = () => [
    ...ids.map((id) => ({ label: modelLabel(id), isChecked: id === models[0], run: () => pickModels([id]) })),
    ...(others.length > 0 ? ['separator' as const, ...others.map(beside)] : []),
    'separator',
    { label: 'Add or edit models…', icon: Plus, run: () => openPage({ kind: 'models' }) },
  ]
  const label = models.map(modelLabel).join(', ')
  return (
    <Menu items={items} align="start">
      <Button className="model-picker" icon={models[0] === 'mock' ? FlaskConical : Cpu} aria-label={`Model: ${label}`}>
        <span className="grow ellipsis">{label}</span>
        <ChevronDown aria-hidden />
      </Button>
    </Menu>
  )
}
