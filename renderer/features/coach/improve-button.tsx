import { Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { own } from '#shared/json'
import { useIsBusy } from '../../state/app'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { setUp } from './actions'

/** Offers Improve on a row of what to fix first, and with no `tool` for the whole list. */
export function ImproveButton({ tool }: { tool?: string }): ReactNode {
  const isBusy = useIsBusy()
  const exists = useProject((project) => tool === undefined || own(project.tools, tool) !== undefined)
  const title = `Improve ${tool ?? 'all tools'}`
  return (
    exists && (
      <Button
        isSmall
        variant={tool === undefined ? 'primary' : 'ghost'}
        icon={Sparkles}
        aria-label={title}
        title={title}
        disabled={isBusy}
        onClick={() => setUp({ kind: 'improve', tool })}
      >
        {tool === undefined ? 'Improve all' : <span className="fix-label">Improve</span>}
      </Button>
    )
  )
}
