import { Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { describeSubject, excerptOf, type FieldChange } from '#shared/history/changes'
import { restoreSystem, restoreTool, type PastWording } from '#shared/history/restore'
import { own } from '#shared/json'
import { edit } from '../../state/editing'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Badge } from '../../ui/text'
import { ChangeList } from '../../ui/word-diff'
import { useShowMore } from './show-more'

const FIRST_SUBJECTS = 20
const PROSE_FIELDS = ['description', 'system', 'input']
const WORDING_FIELDS = { tool: ['name', 'description', 'parameters'], prompt: ['system'], model: [], case: [] }

interface Props {
  /** The earlier run, and its wording. */
  runId: number
  wording: PastWording
  changes: FieldChange[]
}

export function DefinitionChanges({ changes, ...earlier }: Props): ReactElement {
  const [subjects, showMore] = useShowMore([...new Set(changes.map(describeSubject))], FIRST_SUBJECTS)
  if (changes.length === 0)
    return (
      <p className="muted">Nothing: the tools, the prompt, the model’s settings and the shared cases are the same.</p>
    )
  return (
    <>
      {subjects.map((title) => (
        <Subject
          key={title}
          title={title}
          changes={changes.filter((change) => describeSubject(change) === title)}
          {...earlier}
        />
      ))}
      {showMore}
    </>
  )
}

/** Undefined where these changes touch no wording that can be put back. */
function restoringEdits(project: Project, changes: FieldChange[], wording: PastWording): Edit[] | undefined {
  const change = changes.find(({ subject, field }) => (WORDING_FIELDS[subject] as string[]).includes(field))
  if (change?.subject === 'prompt') return restoreSystem(project, wording.system)
  const old = change && own(wording.tools, change.id)
  return old && restoreTool(project, wording, change.id)
}

function Subject({ title, changes, runId, wording }: Props & { title: string }): ReactElement {
  const edits = restoringEdits(
    useProject((project) => project),
    changes,
    wording,
  )
  const name = changes.find(({ subject, field }) => subject === 'tool' && field === 'name')
  const excerpts = changes.map((change) => {
    const [before, after] = excerptOf(change)
    return { part: change.field, before, after, isCode: !PROSE_FIELDS.includes(change.field) }
  })
  const restore = (): boolean =>
    edit('Restore a wording', edits!, { announce: `Restored the wording of run ${runId}.` })
  return (
    <section className="stack" aria-label={title}>
      <div className="row">
        <h3 className="ellipsis">{title}</h3>
        {name?.before === null && <Badge tone="success">Added</Badge>}
        {name?.after === null && <Badge tone="danger">Removed</Badge>}
        <span className="grow" />
        {edits?.length === 0 && <span className="muted small">The project has the wording of run {runId}.</span>}
        {Boolean(edits?.length) && (
          <Button isSmall icon={Undo2} onClick={restore}>
            Restore the wording of run {runId}
          </Button>
        )}
      </div>
      <ChangeList changes={excerpts} />
    </section>
  )
}
