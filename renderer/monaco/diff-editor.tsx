import './editor.css'
import { useLayoutEffect, useRef, type ReactElement } from 'react'
import { fitHeight, type Height } from './code-editor'
import { useTextModel } from './model'
import { editorOptions, monaco } from './setup'

interface DiffEditorProps extends Height {
  label: string
  language: string
  original: string
  value: string
  /** Without it, the right side is read-only too. */
  onChange?: (text: string) => void
}

/** The original at the left, and its changed form at the right. Give it a `key` for each thing that it shows. */
export function DiffEditor({
  label,
  language,
  original,
  value,
  onChange,
  minLines,
  maxLines,
  fills,
}: DiffEditorProps): ReactElement {
  const host = useRef<HTMLDivElement>(null)
  const left = useTextModel({ value: original, language })
  const right = useTextModel({ value, language, onChange })
  const readOnly = !onChange

  useLayoutEffect(() => {
    if (!left || !right || left.isDisposed()) return
    const element = host.current!
    const editor = monaco.editor.createDiffEditor(element, {
      ...editorOptions(language),
      readOnly,
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      glyphMargin: false,
      lineDecorationsWidth: 18,
      useInlineViewWhenSpaceIsLimited: false,
    })
    const sides = [editor.getOriginalEditor(), editor.getModifiedEditor()]
    const fit = (): void =>
      fitHeight(element, Math.max(...sides.map((side) => side.getContentHeight())), { minLines, maxLines, fills })
    for (const side of sides) side.onDidContentSizeChange(fit)
    // The diff editor objects to a model that is disposed while it still shows it, so these must listen first.
    // Its own view model would end a moment too late to cancel a diff that is under way.
    const view = editor.createViewModel({ original: left, modified: right })
    const release = (): void => {
      editor.setModel(null)
      view.dispose()
    }
    const releases = [left, right].map((model) => model.onWillDispose(release))
    editor.setModel(view)
    // Given at creation, the labels are lost.
    sides[0]!.updateOptions({ ariaLabel: `${label}, original` })
    sides[1]!.updateOptions({ ariaLabel: label })
    fit()
    return () => [...releases, editor, view].forEach((part) => part.dispose())
  }, [left, right, label, language, readOnly, minLines, maxLines, fills])

  return (
    <div className="code-editor" data-fills={fills || undefined}>
      <div ref={host} />
    </div>
  )
}
