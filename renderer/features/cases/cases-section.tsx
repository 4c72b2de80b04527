import './cases.css'
import { Plus } from 'lucide-react'
import { memo, useMemo, type ReactElement } from 'react'
import { sum } from '#shared/numbers'
import { useProject } from '../../state/project'
import { useCaseResult, useModels } from '../../state/results'
import { IconButton } from '../../ui/button'
import { SidebarRow, SidebarSection } from '../../app/sidebar-section'
import { StatusIcon } from '../../ui/status'
import { caseMenu, newCase } from './actions'

/** A case, or the heading of its suite. */
type Item = { id: string } | string

export function CasesSection(): ReactElement {
  const suites = useProject((project) => project.suites)
  const [model = ''] = useModels()
  const items = useMemo(() => {
    const filled = Object.entries(suites).filter(([, cases]) => cases.length > 0)
    return filled.flatMap(([suite, cases]): Item[] => (filled.length > 1 ? [suite, ...cases] : cases))
  }, [suites])
  return (
    <SidebarSection
      title="Cases"
      actions={<IconButton isSmall icon={Plus} label="New case" onClick={() => newCase()} />}
      items={items}
      total={sum(Object.values(suites).map((cases) => cases.length))}
      pageOf={(item) => (typeof item === 'string' ? undefined : { kind: 'case', id: item.id })}
      renderRow={(item) =>
        typeof item === 'string' ? (
          <p className="suite-heading ellipsis">{item}</p>
        ) : (
          <CaseRow id={item.id} model={model} />
        )
      }
      empty="A request, and the calls that it should get."
    />
  )
}

const CaseRow = memo(function CaseRow({ id, model }: { id: string; model: string }): ReactElement {
  const result = useCaseResult(id, model)
  return (
    <SidebarRow
      page={{ kind: 'case', id }}
      icon={<StatusIcon status={result?.status} isStale={result?.isStale} />}
      label={id}
      menu={caseMenu(id)}
    />
  )
})
