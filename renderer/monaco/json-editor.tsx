import { useState, type ReactElement } from 'react'
import { messageOf } from '#shared/errors'
import { isObject, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { dropDraft, finishDraft, setDraft, useDraft } from '../state/drafts'
import { Notice } from '../ui/notice'
import { CodeEditor, type CodeEditorProps } from './code-editor'

interface JsonEditorProps extends Omit<CodeEditorProps, 'value' | 'onChange' | 'language'> {
  /** Also the key of its draft. One that ends in `.schema.json` gets completion for JSON Schema. */
  path: string
  value: JsonObject
  onChange: (value: JsonObject) => void
}

function parseObject(text: string): JsonObject | string {
  try {
    const value: unknown = fromJson(text)
    return isObject(value) ? value : 'It must be a JSON object'
  } catch (error) {
    return messageOf(error)
  }
}

/** Edits a JSON object as text. Text that does not parse is kept as a draft, and the last good value stays in force. */
export function useJsonText({ path, value, onChange }: Pick<JsonEditorProps, 'path' | 'value' | 'onChange'>): {
  text: string
  setText: (text: string) => void
  notice: ReactElement | undefined
} {
  const draft = useDraft(path)
  // The user's own layout stays for as long as it spells the value.
  const [typed, setTyped] = useState({ text: '', spells: '' })
  const text = draft ?? (typed.spells === toJson(value) ? typed.text : toJson(value, 2))
  const setText = (next: string): void => {
    const parsed = parseObject(next)
    if (draft !== undefined || typeof parsed === 'string') setDraft(path, next, value)
    if (typeof parsed === 'string') return
    setTyped({ text: next, spells: toJson(parsed) })
    void finishDraft(path, parsed, value, onChange)
  }
  const problem = draft === undefined ? undefined : parseObject(draft)
  const reason = typeof problem === 'string' ? problem : 'The schema changed elsewhere'
  const notice =
    draft === undefined ? undefined : <DraftNotice problem={`${reason}.`} onDiscard={() => dropDraft(path)} />
  return { text, setText, notice }
}

export function JsonEditor({ value, onChange, ...rest }: JsonEditorProps): ReactElement {
  const { text, setText, notice } = useJsonText({ path: rest.path, value, onChange })
  return (
    <>
      <CodeEditor language="json" value={text} onChange={setText} {...rest} />
      {notice}
    </>
  )
}

export function DraftNotice({ problem, onDiscard }: { problem: string; onDiscard: () => void }): ReactElement {
  return (
    <Notice
      tone="warning"
      actions={[{ label: 'Discard', run: onDiscard }]}
    >{`${problem} Your text is kept, and the last valid version is in use.`}</Notice>
  )
}
