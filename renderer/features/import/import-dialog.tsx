import { useState, type ReactElement, type ReactNode } from 'react'
import { runsCode, type ReadOptions, type Source } from '#shared/import/source'
import { useProjectStore } from '../../state/project'
import { ConsentStep } from './consent-step'
import { PreviewStep } from './preview-step'
import { SourceStep } from './source-step'
import { openImport, useImport } from './store'

export function ImportDialog(): ReactNode {
  const { isOpen, source, serial } = useImport()
  return isOpen && (source ? <ChosenSource key={serial} source={source} /> : <SourceStep />)
}

function ChosenSource({ source }: { source: Source }): ReactElement {
  // Typing a server's command is consent to run it. Dropping a file is not.
  const [asks] = useState(() => (source.kind === 'mcp' ? !useProjectStore.getState().isTrusted : runsCode(source)))
  const [agreed, setAgreed] = useState<ReadOptions | null>(asks ? null : {})
  if (!agreed) return <ConsentStep source={source} onAgree={setAgreed} />
  return <PreviewStep source={source} options={agreed} onBack={() => (asks ? setAgreed(null) : openImport())} />
}
