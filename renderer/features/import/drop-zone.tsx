import { Import } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { isTyping } from '../../app/commands'
import { Empty } from '../../ui/notice'
import { toast } from '../../ui/toast'
import { importFile, openImport, useImport } from './store'

function importFirst([file, ...others]: File[]): void {
  if (!file) return
  if (others.length > 0) toast(`Files come in one at a time. This is ${file.name}.`)
  void importFile(file)
}

function isCoveredByOtherDialog(): boolean {
  return !useImport.getState().isOpen && document.querySelector('.dialog-overlay') !== null
}

function onPaste({ clipboardData }: ClipboardEvent): void {
  if (!clipboardData || isTyping() || document.querySelector('.dialog-overlay, .monaco-editor:focus-within')) return
  const text = clipboardData.getData('text/plain')
  // Cells copied from a spreadsheet come as text and as a picture.
  if (text.trim() === '') return importFirst([...clipboardData.files])
  useImport.setState({ text })
  openImport({ kind: 'text', text })
}

/** Takes a file that is dropped anywhere on the window, and what is pasted outside a field. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false)
  useEffect(() => {
    // The pointer enters each element before it leaves the last.
    let depth = 0
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return
      // Ahead of Monaco, which would insert the file's name, and of a browser, which would leave the page for it.
      event.preventDefault()
      event.stopPropagation()
      if (isCoveredByOtherDialog()) return
      if (event.type === 'dragenter') depth++
      if (event.type === 'dragleave') depth = Math.max(0, depth - 1)
      if (event.type === 'drop') {
        depth = 0
        importFirst([...event.dataTransfer.files])
      }
      setOver(depth > 0)
    }
    const listening = new AbortController()
    const { signal } = listening
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      window.addEventListener(type, onDrag, { capture: true, signal })
    window.addEventListener('paste', onPaste, { signal })
    return () => listening.abort()
  }, [])
  return (
    isOver && (
      <div className="import-drop">
        <Empty icon={Import} title="Drop to import" hint="You will see what it holds before anything is saved." />
      </div>
    )
  )
}
