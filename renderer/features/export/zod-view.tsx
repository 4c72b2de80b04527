import { useRef, useState, type ReactElement } from 'react'
import { messageOf } from '#shared/errors'
import { NO_PARAMETERS } from '#shared/format/tool'
import { own, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { ToolProps } from '../../app/feature'
import { CodeEditor } from '../../monaco/code-editor'
import { DraftNotice } from '../../monaco/json-editor'
import { baseOfDraft, draftOf, dropDraft, finishDraft, setDraft, useDraft } from '../../state/drafts'
import { editTool } from '../../state/editing'
import { call } from '../../state/engine'
import { currentProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Notice } from '../../ui/notice'
import { SNIPPET_LANGUAGE } from './language'

/** The parameters as Zod. What is typed or pasted is read by the engine, and never run. */
export function ZodView({ id, tool }: ToolProps): ReactElement | null {
  const path = `tools/${id}.zod`
  const parameters = tool.parameters ?? NO_PARAMETERS
  const draft = useDraft(path)
  const [problem, setProblem] = useState(draft === undefined ? undefined : 'This is not a schema yet.')
  // The user's own text stays for as long as it spells the schema.
  const [typed, setTyped] = useState({ text: '', spells: '', notes: [] as string[] })
  const isTyped = typed.spells === toJson(parameters)
  const { data, error } = useQuery('export.writeZod', isTyped ? null : { parameters })
  const latest = useRef<string>(undefined)

  async function read(source: string): Promise<void> {
    latest.current = source
    setDraft(path, source, parameters)
    try {
      const { parameters: next, notes } = await call('export.readZod', {
        source,
        current: baseOfDraft<JsonObject>(path) ?? parameters,
      })
      const now = own(currentProject().tools, id)
      if (latest.current !== source || !now) return
      setTyped({ text: source, spells: toJson(next), notes })
      await finishDraft(path, next, now.parameters ?? NO_PARAMETERS, (merged) => editTool(id, ['parameters'], merged))
      setProblem(draftOf(path) && 'The schema changed elsewhere.')
    } catch (failure) {
      if (latest.current === source) setProblem(messageOf(failure))
    }
  }

  function discard(): void {
    latest.current = undefined
    dropDraft(path)
    setProblem(undefined)
  }

  const written = data && ('source' in data ? data.source : '')
  const [text, setText] = useState<string>()
  const wanted = draft ?? (isTyped ? typed.text : written)
  if (wanted !== undefined && wanted !== text) setText(wanted)
  if (error) return <Notice tone="danger">{error}</Notice>
  if (text === undefined) return null
  return (
    <>
      {data && 'reason' in data && <Notice>{`${data.reason} Pasting Zod replaces the whole schema.`}</Notice>}
      <CodeEditor
        label="Zod"
        language={SNIPPET_LANGUAGE}
        path={path}
        placeholder="z.object({ city: z.string() })"
        minLines={3}
        maxLines={32}
        value={text}
        onChange={(source) => void read(source)}
      />
      {problem && <DraftNotice problem={problem} onDiscard={discard} />}
      {isTyped && typed.notes.length > 0 && <Notice>{typed.notes.join('\n')}</Notice>}
    </>
  )
}
