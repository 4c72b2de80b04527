import { useState, type ReactElement } from 'react'
import { toFileId } from '#shared/format/ids'
import { choosePath, useApp } from '../../state/app'
import { call } from '../../state/engine'
import { switchProject } from '../../state/open-project'
import { useAction } from '../../ui/action'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, TextInput } from '../../ui/fields'
import { TextField } from '../../ui/labelled-fields'

export function NewProjectDialog({ close }: { close: () => void }): ReactElement {
  const { projectsDir, host } = useApp()
  const [name, setName] = useState('My tools')
  const [chosenDir, setDir] = useState<string | null>(null)
  const dir = chosenDir ?? [projectsDir, toFileId(name.trim())].join(projectsDir.includes('\\') ? '\\' : '/')
  const [create, { error }] = useAction(() =>
    switchProject(() => call('project.create', { dir, name: name.trim() })).then(close),
  )
  const browse = async (): Promise<void> =>
    setDir((await choosePath({ mode: 'folder', title: 'Choose a folder for the project' })) ?? chosenDir)
  const submit = { label: 'Create', isDisabled: !name.trim() || !dir }
  return (
    <Dialog title="New project" submit={submit} onClose={close} onSubmit={create}>
      <TextField label="Name" value={name} onChange={setName} />
      <Field label="Folder" hint="A project is plain YAML files, fit for git." error={error}>
        <div className="row">
          <TextInput value={dir} onChange={setDir} />
          {host === 'desktop' && <Button onClick={browse}>Browse…</Button>}
        </div>
      </Field>
    </Dialog>
  )
}
