import { ChevronDown, FileDown, StepForward } from 'lucide-react'
import type { ReactElement } from 'react'
import { isResumable, type RunRecord } from '#shared/runs/record'
import { useIsBusy } from '../../state/app'
import { Button } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { deleteAction, reportActions, resumeRun } from './actions'

/** For the header of any run's page. */
export function RunActions({ record }: { record: RunRecord }): ReactElement {
  const isBusy = useIsBusy()
  const reports = reportActions(record)
  return (
    <>
      {reports.length > 0 && (
        <Menu items={() => reports}>
          <Button icon={FileDown}>
            Report
            <ChevronDown aria-hidden />
          </Button>
        </Menu>
      )}
      {isResumable(record) && (
        <Button variant="primary" icon={StepForward} disabled={isBusy} onClick={() => resumeRun(record)}>
          {record.status === 'finished' ? 'Retry the errors' : 'Resume'}
        </Button>
      )}
      <Menu items={() => [deleteAction(record)]} />
    </>
  )
}
