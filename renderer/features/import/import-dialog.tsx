import { useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { mayListServers, runsCode, type ReadOptions, type Source } from '#shared/import/source'
import { useProjectStore } from '../../state/project'
import { useQuery } from '../../state/query'
import { ConsentStep } from './consent-step'
import { PreviewStep } from './preview-step'
import { ServersStep } from './servers-step'
import { SourceStep } from './source-step'
import { openImport, useImport } from './store'

export function ImportDialog(): ReactNode {
  const { isOpen, source, listed, serial } = useImport()
  if (!isOpen) return null
  if (!source) return listed ? <ServersStep listed={listed} /> : <SourceStep />
  const Step = mayListServers(source) ? ServersOrOther : ChosenSource
  return <Step key={serial} source={source} />
}

function ServersOrOther({ source }: { source: Source }): ReactNode {
  const { data: listed, error } = useQuery('import.servers', { source })
  useEffect(() => {
    if (listed) useImport.setState({ source: null, listed })
  }, [listed])
  // Reading the source as anything else tells of the error again.
  return (listed === null || error !== undefined) && <ChosenSource source={source} />
}

function ChosenSource({ source }: { source: Source }): ReactElement {
  // Typing a server's command is consent to run it. Dropping a file is not.
  const [asks] = useState(() => (source.kind === 'mcp' ? !useProjectStore.getState().isTrusted : runsCode(source)))
  const [agreed, setAgreed] = useState<ReadOptions | null>(asks ? null : {})
  if (!agreed) return <ConsentStep source={source} onAgree={setAgreed} />
  return <PreviewStep source={source} options={agreed} onBack={() => (asks ? setAgreed(null) : openImport())} />
}
