import { FileCode } from 'lucide-react'
import { useEffect, useMemo, useState, type ReactElement } from 'react'
import { UserError } from '#shared/errors'
import type { Problem } from '#shared/format/project'
import { CodeEditor, type Mounted } from '../../monaco/code-editor'
import { monaco } from '../../monaco/setup'
import { setDraft, useDraft } from '../../state/drafts'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { callSaved } from '../../state/saving'
import { ask } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { PageHeader } from '../../ui/page'

/** A file as text, for what the forms cannot open. `tab` holds the line to show. Half-typed YAML would close the item, so saving is by hand. */
export function FilePage({ id: file, tab: line }: { id: string; tab?: string }): ReactElement {
  const project = useProject((project) => project)
  const [saves, setSaves] = useState(0)
  const { data: text, error } = useQuery(
    'project.readFile',
    { file },
    useMemo(() => [project, saves], [project, saves]),
  )
  const draft = useDraft(file)
  const base = useDraft(`${file}#base`)
  const problems = project.problems.filter((problem) => problem.file === file)
  const type = (next: string | undefined): void => {
    const isChanged = next !== undefined && next !== text
    setDraft(`${file}#base`, isChanged ? (base ?? text ?? undefined) : undefined)
    setDraft(file, isChanged ? next : undefined)
  }
  const saveFile = async (overwrite = false): Promise<void> => {
    if (draft === undefined) throw new UserError('There is nothing to save.')
    const { clashes } = await callSaved('project.save', {
      edits: [{ kind: 'source', file, before: base ?? null, after: draft }],
      overwrite,
    })
    if (clashes.length === 0) {
      setSaves(saves + 1)
      return type(undefined)
    }
    const choices = [{ value: 'mine', label: 'Overwrite it', variant: 'danger' as const }]
    if (
      await ask({
        title: 'Changed outside Callsheet',
        message: `\`${file}\` changed on disk since you began to edit it.`,
        choices,
      })
    )
      await saveFile(true)
  }
  return (
    <>
      <PageHeader icon={FileCode} title={file} detail={draft === undefined ? '' : 'Edited, not saved'}>
        <Button variant="ghost" disabled={draft === undefined} onClick={() => type(undefined)}>
          Revert
        </Button>
        <Button variant="primary" disabled={draft === undefined} onClick={() => saveFile()}>
          Save file
        </Button>
      </PageHeader>
      <div className="page-fill stack">
        {error && <Notice tone="danger">{error}</Notice>}
        {problems.slice(0, 3).map((problem, index) => (
          <Notice key={index} tone="danger">{`Line ${problem.line}: ${problem.message}`}</Notice>
        ))}
        {text !== undefined && (
          <CodeEditor
            fills
            label={file}
            language={file.endsWith('.yaml') ? 'yaml' : 'typescript'}
            value={draft ?? text ?? ''}
            onChange={type}
          >
            {(mounted) => <Markers {...mounted} problems={draft === undefined ? problems : []} line={Number(line)} />}
          </CodeEditor>
        )}
      </div>
    </>
  )
}

function Markers({ editor, model, problems, line }: Mounted & { problems: Problem[]; line: number }): null {
  useEffect(() => {
    const markers = problems.map(({ line: at, message }) => ({
      ...new monaco.Range(at, 1, at, Number.MAX_SAFE_INTEGER),
      message,
      severity: monaco.MarkerSeverity.Error,
    }))
    monaco.editor.setModelMarkers(model, 'project', markers)
  }, [model, problems])
  useEffect(() => {
    if (!line) return
    editor.setPosition({ lineNumber: line, column: 1 })
    editor.revealLineInCenter(line)
    editor.focus()
  }, [editor, line])
  return null
}
