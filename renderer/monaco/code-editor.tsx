import './editor.css'
import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react'
import { useTextModel, type TextSource } from './model'
import { editorOptions, LINE_HEIGHT, monaco, PADDING, type Editor } from './setup'

/** An editor with its text in place, for those who add markers, decorations or actions to it. */
export interface Mounted {
  editor: Editor
  model: monaco.editor.ITextModel
}

export interface Height {
  minLines?: number
  maxLines?: number
  /** Takes the height that its flex parent has left, and does not grow with the text. */
  fills?: boolean
}

export interface CodeEditorProps extends TextSource, Height {
  label: string
  placeholder?: string
  /** For code that is already formatted: long lines scroll. */
  isUnwrapped?: boolean
  /** Rendered once the editor is there. */
  children?: (mounted: Mounted) => ReactNode
}

export function fitHeight(
  element: HTMLElement,
  contentHeight: number,
  { minLines = 3, maxLines = 24, fills }: Height,
): void {
  const [least, most] = [minLines * LINE_HEIGHT + 2 * PADDING, maxLines * LINE_HEIGHT + 2 * PADDING]
  if (!fills) element.style.height = `${Math.min(most, Math.max(least, contentHeight))}px`
}

/** Monaco, for prose (`plaintext`) or code. Without `onChange` it is read-only. */
export function CodeEditor({
  label,
  placeholder,
  isUnwrapped,
  minLines,
  maxLines,
  fills,
  children,
  ...source
}: CodeEditorProps): ReactElement {
  const host = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<Editor>()
  const model = useTextModel(source)
  const { language, subject } = source
  const readOnly = !source.onChange

  useLayoutEffect(() => {
    const element = host.current!
    const created = monaco.editor.create(element, {
      ...editorOptions(language),
      ...(isUnwrapped && { wordWrap: 'off' }),
      model: null,
    })
    const fit = (): void => fitHeight(element, created.getContentHeight(), { minLines, maxLines, fills })
    created.onDidContentSizeChange(fit)
    created.onDidChangeModel(() => created.getModel() && fit())
    setEditor(created)
    return () => created.dispose()
  }, [language, minLines, maxLines, fills, isUnwrapped])

  useLayoutEffect(() => {
    editor?.updateOptions({ ariaLabel: label, placeholder, readOnly, ...(readOnly && { tabFocusMode: true }) })
  }, [editor, label, placeholder, readOnly])

  useLayoutEffect(() => {
    if (!editor || !model || model.isDisposed()) return
    editor.setModel(model)
    if (language === 'plaintext') editor.setPosition(model.getFullModelRange().getEndPosition())
  }, [editor, model, language, subject])

  return (
    <>
      <div className="code-editor" data-fills={fills || undefined}>
        <div ref={host} />
      </div>
      {editor && model && !model.isDisposed() && children?.({ editor, model })}
    </>
  )
}
