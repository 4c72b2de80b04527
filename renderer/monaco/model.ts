import { useLayoutEffect, useRef, useState } from 'react'
import { useLatest } from '../ui/latest'
import { monaco } from './setup'

export interface TextSource {
  value: string
  language: string
  /** Names the text, as in `tools/add.ts`. A new path starts a new undo history. No two editors may show one path. */
  path?: string
  /** A new subject starts a new undo history too, but spares the editor the rebuilding that a new path costs. */
  subject?: string
  onChange?: (text: string) => void
}

/** A Monaco model that follows `value`, and reports what the user types. */
export function useTextModel(source: TextSource): monaco.editor.ITextModel | undefined {
  const { value, language, path, subject } = source
  const latest = useLatest(source)
  const isFollowing = useRef(false)
  const shownSubject = useRef(subject)
  const [model, setModel] = useState<monaco.editor.ITextModel>()

  useLayoutEffect(() => {
    const text = latest.current.value
    const created = monaco.editor.createModel(text, language, path === undefined ? undefined : monaco.Uri.file(path))
    created.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    })
    keepLineEnds(created, text)
    created.onDidChangeContent(() => isFollowing.current || latest.current.onChange?.(created.getValue()))
    setModel(created)
    return () => created.dispose()
  }, [language, path, latest])

  useLayoutEffect(() => {
    if (!model || model.isDisposed()) return
    isFollowing.current = true
    if (shownSubject.current !== subject) {
      model.setValue(value)
      keepLineEnds(model, value)
    } else if (model.getValue() !== value) {
      model.pushStackElement()
      model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null)
      model.pushStackElement()
    }
    shownSubject.current = subject
    isFollowing.current = false
  }, [model, value, subject])

  return model
}

/** On Windows, Monaco gives CRLF to a text of one line. */
function keepLineEnds(model: monaco.editor.ITextModel, text: string): void {
  if (!text.includes('\r\n')) model.setEOL(monaco.editor.EndOfLineSequence.LF)
}

/** The range between two offsets into a model's text. */
export function rangeOf(model: monaco.editor.ITextModel, start: number, end: number): monaco.Range {
  return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end))
}
