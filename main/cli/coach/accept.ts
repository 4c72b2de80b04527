import { DRAFT_SUITE } from '#shared/coach/drafts'
import { count } from '#shared/text'
import { Engine } from '../../engine/engine'
import type { AcceptFlags } from '../commands/coach'

export async function acceptCommand({ coach }: Engine, { run, draft: wanted }: AcceptFlags): Promise<void> {
  const { added, known } = await coach.accept(run, wanted)
  const rest = known > 0 ? ` The project already held ${known}.` : ''
  console.log(`Added ${count(added, 'case')} to cases/${DRAFT_SUITE}.yaml.${rest}`)
}
