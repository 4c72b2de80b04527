import { ShieldAlert } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { ReadOptions, Source } from '#shared/import/source'
import { setTrust } from '../../state/open-project'
import { useProjectStore } from '../../state/project'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { TextField } from '../../ui/labelled-fields'
import { Notice } from '../../ui/notice'
import { closeImport, describeSource, openImport } from './store'

export function ConsentStep({
  source,
  onAgree,
}: {
  source: Source
  onAgree: (options: ReadOptions) => void
}): ReactElement {
  const isTrusted = useProjectStore((state) => state.isTrusted)
  const [python, setPython] = useState('')
  const isModule = source.kind === 'file'
  const agree = async (): Promise<void> => {
    if (!isTrusted) await setTrust(true)
    onAgree({ python })
  }
  const footer = (
    <>
      <Button variant="ghost" onClick={() => openImport()}>
        Back
      </Button>
      <Button variant="primary" type="submit">
        {isTrusted ? 'Run and list its tools' : 'Trust the folder and continue'}
      </Button>
    </>
  )
  return (
    <Dialog
      title={isModule ? 'Run this module?' : 'Connect to this server?'}
      footer={footer}
      onClose={closeImport}
      onSubmit={agree}
    >
      <pre className="code-block">{isModule ? source.path : describeSource(source)}</pre>
      {isModule && (
        <p>
          Its tools can be listed only by running it. It runs with your rights, and sees your environment and the
          project’s keys.
        </p>
      )}
      {!isTrusted && (
        <Notice tone="warning" icon={ShieldAlert}>
          This project’s folder is not trusted yet. Trusting it also lets the code, commands and endpoints that it names
          run.
        </Notice>
      )}
      {isModule && /\.py$/i.test(source.path) && (
        <TextField
          label="Python interpreter"
          hint="Left empty: the active virtual environment, the nearest `.venv`, or `python3`."
          className="mono"
          value={python}
          onChange={setPython}
        />
      )}
    </Dialog>
  )
}
