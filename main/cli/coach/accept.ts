import { DRAFT_SUITE } from '#shared/coach/drafts'
import { count } from '#shared/text'
import type { AcceptFlags } from '../commands/coach'
import { withEngine } from '../with-engine'

export function acceptCommand(dir: string, { run, draft: wanted }: AcceptFlags): Promise<void> {
  return withEngine(dir, async ({ coach }) => {
    const { added, known } = await coach.accept(run, wanted)
    const rest = known > 0 ? ` The project already held ${known}.` : ''
    console.log(`Added ${count(added, 'case')} to cases/${DRAFT_SUITE}.yaml.${rest}`)
  })
}
