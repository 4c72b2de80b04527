import { useLayoutEffect, useRef, useState } from 'react'
import { useLatest } from '../ui/latest'
import { monaco } from './setup'

export interface TextSource {
  value: string
  language: string
  /** Names the text, as in `tools/add.ts`. A new path starts a new undo history. No two editors may show one path. */
  path?: string
  onChange?: (text: string) => void
}

/** A Monaco model that follows `value`, and reports what the user types. */
export function useTextModel(source: TextSource): monaco.editor.ITextModel | undefined {
  const { value, language, path } = source
  const latest = useLatest(source)
  const isFollowing = useRef(false)
  const [model, setModel] = useState<monaco.editor.ITextModel>()

  useLayoutEffect(() => {
    const text = latest.current.value
    const created = monaco.editor.createModel(text, language, path === undefined ? undefined : monaco.Uri.file(path))
    created.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    })
    if (!text.includes('\r\n')) created.setEOL(monaco.editor.EndOfLineSequence.LF)
    created.onDidChangeContent(() => isFollowing.current || latest.current.onChange?.(created.getValue()))
    setModel(created)
    return () => created.dispose()
  }, [language, path, latest])

  useLayoutEffect(() => {
    if (!model || model.isDisposed() || model.getValue() === value) return
    isFollowing.current = true
    model.pushStackElement()
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null)
    model.pushStackElement()
    isFollowing.current = false
  }, [model, value])

  return model
}

/** The range between two offsets into a model's text. */
export function rangeOf(model: monaco.editor.ITextModel, start: number, end: number): monaco.Range {
  return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end))
}
