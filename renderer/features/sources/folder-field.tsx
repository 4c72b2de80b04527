import { CornerLeftUp, Folder } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { choosePath, useApp } from '../../state/app'
import { call } from '../../state/engine'
import { Button } from '../../ui/button'
import { Field, TextInput } from '../../ui/fields'

interface FolderFieldProps {
  value: string
  error?: string
  /** `isFinal` is set where the system's dialog gave the folder. */
  onChange: (dir: string, isFinal?: boolean) => void
}

/** A browser has no dialog that gives a folder's path, so the folders on the way are listed to click through. */
export function FolderField({ value, error, onChange }: FolderFieldProps): ReactElement {
  const isDesktop = useApp((state) => state.host === 'desktop')
  const [folders, setFolders] = useState<string[]>([])
  useEffect(() => {
    let isCurrent = true
    void call('repository.folders', { typed: value }).then((found) => isCurrent && setFolders(found))
    return () => void (isCurrent = false)
  }, [value])
  const shown = (folders[0] ?? value).replace(folders[0] ? /[^/\\]*[/\\]$/ : /[^/\\]*$/, '')
  const parent = /^(.*[/\\])[^/\\]+[/\\]$/s.exec(shown)?.[1]
  const browse = async (): Promise<void> => {
    const dir = await choosePath({ mode: 'folder', title: 'Choose your repository' })
    if (dir) onChange(dir, true)
  }
  return (
    <>
      <Field label="Repository" error={error}>
        <div className="row">
          <TextInput className="mono" placeholder="~/code/my-agent" value={value} onChange={onChange} />
          {isDesktop && <Button onClick={browse}>Browse…</Button>}
        </div>
      </Field>
      <div className="source-folders" role="group" aria-label="Folders">
        {parent !== undefined && (
          <button type="button" className="sidebar-row" onClick={() => onChange(parent)}>
            <CornerLeftUp aria-hidden />
            <span className="sidebar-label muted">Up</span>
          </button>
        )}
        {folders.map((folder) => (
          <button key={folder} type="button" className="sidebar-row" onClick={() => onChange(folder)}>
            <Folder aria-hidden />
            <span className="sidebar-label ellipsis">{folder.split(/[/\\]/).at(-2)}</span>
          </button>
        ))}
      </div>
    </>
  )
}
