import { Copy, Split } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { shardCommands } from '#shared/runs/shard-commands'
import { useIsBusy } from '../../state/app'
import { call } from '../../state/engine'
import { openPage } from '../../state/navigation'
import { useAction } from '../../ui/action'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { FileButton, textOf } from '../../ui/file-button'
import { CountField } from '../../ui/labelled-fields'
import { Notice } from '../../ui/notice'
import { Prose } from '../../ui/text'
import { copyText } from '../../ui/toast'
import { currentRequest } from '../results/run'
import { pageOfRun } from './runs'

const USUAL_RUNNERS = 3
const MOST_RUNNERS = 256

export function showShards(): Promise<void> {
  return showDialog((close) => <ShardsDialog close={close} />)
}

export function ShardsButton(): ReactElement {
  return (
    <Button icon={Split} onClick={showShards}>
      Split over CI runners…
    </Button>
  )
}

function ShardsDialog({ close }: { close: () => void }): ReactElement {
  const [runners, setRunners] = useState<number | undefined>(USUAL_RUNNERS)
  const commands = shardCommands(currentRequest(), runners ?? USUAL_RUNNERS).join('\n')

  const [merge, { error }] = useAction(async (...chosen: File[]) => {
    const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, text: await textOf(file) })))
    openPage(pageOfRun(await call('history.merge', { files })))
    close()
  })

  return (
    <Dialog title="Split a run over CI runners" size="medium" onClose={() => close()}>
      <h3>1. Give each runner a share of the cases</h3>
      <div className="row shard-runners">
        <CountField label="Runners" max={MOST_RUNNERS} unset={USUAL_RUNNERS} value={runners} onChange={setRunners} />
        <p className="grow muted small">One line each, in the project’s folder. They follow the run options.</p>
        <Button icon={Copy} onClick={() => copyText(commands)}>
          Copy
        </Button>
      </div>
      <pre className="code-block shard-commands" tabIndex={0}>
        {commands}
      </pre>
      <h3>2. Merge what they wrote</h3>
      <div className="row">
        <p className="grow muted small">
          <Prose text="Choose them all at once, and they become one run in the history. In CI, use `callsheet merge shard-*.json`." />
        </p>
        <FileButton variant="primary" takesSeveral disabled={useIsBusy()} onChoose={merge}>
          Choose the files…
        </FileButton>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
    </Dialog>
  )
}
