import { useMemo, type ReactNode } from 'react'
import { effectsIn } from '#shared/coach/ablation'
import { DESCRIPTION_PATH } from '#shared/coach/wording'
import { modelLabel } from '#shared/format/settings'
import type { ToolProps } from '../../app/feature'
import type { Mounted } from '../../monaco/code-editor'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { useWordingVersion } from '../compare/wording-version'
import { openResult } from './actions'
import { useSentenceMarks } from './sentence-marks'

/** Paints the clear verdicts of the last ablation onto the description, for as long as the project reads the same. */
export function LastAblation({ id, tool: { description = '' }, model }: ToolProps & Mounted): ReactNode {
  const { data } = useQuery('coach.lastAblation', { tool: id }, useWordingVersion())
  const effects = useMemo(
    () => (data ? effectsIn(data.report, DESCRIPTION_PATH, description) : []),
    [data, description],
  )
  useSentenceMarks(
    model,
    useMemo(() => effects.filter(({ verdict }) => verdict !== 'unclear'), [effects]),
  )
  if (!data || effects.length === 0) return null
  return (
    <p className="muted small">
      This wording was ablated on {modelLabel(data.report.model)}.{' '}
      <Button variant="link" onClick={() => openResult(data.runId)}>
        Show every sentence
      </Button>
    </p>
  )
}
