import { FileCode } from 'lucide-react'
import { useEffect, useMemo, type ReactElement } from 'react'
import type { Problem } from '#shared/errors'
import { YAML_FILE } from '#shared/format/suite-files'
import { CodeEditor, type Mounted } from '../../monaco/code-editor'
import { monaco } from '../../monaco/setup'
import { dropDraft, setDraft, useDraft } from '../../state/drafts'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { PageHeader } from '../../ui/page'
import { formatShortcut } from '../../ui/text'
import { saveFile, useSaves } from './save-file'

/** A file as text, for what the forms cannot open. `tab` holds the line to show, or `id: ` and a case's ID. Half-typed YAML would close the item, so saving is by hand. */
export function FilePage({ id: file, tab: line }: { id: string; tab?: string }): ReactElement {
  const project = useProject((project) => project)
  const saves = useSaves()
  const { data: text, error } = useQuery(
    'project.readFile',
    { file },
    useMemo(() => [project, saves], [project, saves]),
  )
  const draft = useDraft(file)
  const problems = project.problems.filter((problem) => problem.file === file)
  const type = (next: string): void => (next === text ? dropDraft(file) : setDraft(file, next, text))
  return (
    <>
      <PageHeader icon={FileCode} title={file} detail={draft === undefined ? '' : 'Edited, not saved'}>
        <Button variant="ghost" disabled={draft === undefined} onClick={() => dropDraft(file)}>
          Revert
        </Button>
        <Button
          variant="primary"
          title={formatShortcut('Mod+S')}
          disabled={draft === undefined}
          onClick={() => saveFile(file)}
        >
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
            language={YAML_FILE.test(file) ? 'yaml' : 'typescript'}
            value={draft ?? text ?? ''}
            onChange={type}
          >
            {(mounted) => (
              <Markers {...mounted} problems={draft === undefined ? problems : []} line={lineOf(text ?? '', line)} />
            )}
          </CodeEditor>
        )}
      </div>
    </>
  )
}

function lineOf(text: string, place = ''): number {
  if (!place.startsWith('id: ')) return Number(place)
  return text.split('\n').findIndex((line) => line.replace(/["']/g, '').trimEnd().endsWith(place)) + 1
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
