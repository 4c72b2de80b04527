import { acceptEdits, DRAFT_SUITE, type DraftReport } from '#shared/coach/drafts'
import { UserError } from '#shared/errors'
import { count, suggest } from '#shared/text'
import type { AcceptFlags } from '../commands/coach'
import { refuseMistakes, withWorkspace } from '../workspace'

export function acceptCommand(dir: string, { run, draft: wanted }: AcceptFlags): Promise<void> {
  return withWorkspace(dir, (workspace) => {
    refuseMistakes(workspace)
    const { history, project } = workspace
    const drafts = history.run(run).kind === 'draft' ? (history.report<DraftReport>(run)?.drafts ?? []) : []
    if (drafts.length === 0) throw new UserError(`Run ${run} holds no drafts.`)
    const ids = drafts.map((draft) => draft.case.id)
    const unknown = wanted?.find((id) => !ids.includes(id))
    if (unknown !== undefined) throw new UserError(`Run ${run} has no draft \`${unknown}\`.${suggest(unknown, ids)}`)

    const chosen = drafts.filter((draft) => wanted?.includes(draft.case.id) ?? true)
    const edits = acceptEdits(project, chosen)
    workspace.save(edits)
    const added = edits.filter((edit) => edit.before === null).length
    const rest = added < chosen.length ? ` The project already held ${chosen.length - added}.` : ''
    console.log(`Added ${count(added, 'case')} to cases/${DRAFT_SUITE}.yaml.${rest}`)
  })
}
