import { Copy } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ServeOptions } from '#shared/api/export'
import { toFileId } from '#shared/format/ids'
import { BASE_VARIANT } from '#shared/format/variant'
import { toJson } from '#shared/json-text'
import { listNames } from '#shared/text'
import { TrustNotice } from '../../app/trust-notice'
import { useProject, useProjectStore } from '../../state/project'
import { useQuery } from '../../state/query'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Notice } from '../../ui/notice'
import { Hint, Prose } from '../../ui/text'
import { copyText } from '../../ui/toast'

export function showServing({ variant, tools }: ServeOptions): Promise<void> {
  return showDialog((close) => <ServeDialog variant={variant} tools={tools} close={close} />)
}

function ServeDialog({ variant, tools, close }: ServeOptions & { close: () => void }): ReactElement {
  const name = toFileId(useProject((project) => project.settings.name) ?? 'callsheet')
  const isTrusted = useProjectStore((state) => state.isTrusted)
  const { data: launch, error } = useQuery('export.serverLaunch', isTrusted ? { variant, tools } : null)
  const settings = launch && toJson({ mcpServers: { [name]: launch } }, 2)
  const isVariant = variant !== undefined && variant !== BASE_VARIANT
  const wording = isVariant ? `, worded as in \`${variant}\`` : ''
  const footer = (
    <>
      <Button variant="ghost" onClick={() => close()}>
        Done
      </Button>
      <Button variant="primary" icon={Copy} disabled={!settings} onClick={() => copyText(settings!)}>
        Copy
      </Button>
    </>
  )
  return (
    <Dialog title="Serve over MCP" size="medium" footer={footer} onClose={() => close()}>
      {!isTrusted && (
        <TrustNotice>A client would run the code, commands and requests that this project names.</TrustNotice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      {settings && (
        <>
          <p>
            <Prose
              text={`Give an MCP client these settings, and it can call ${tools ? listNames(tools) : 'this project’s tools'}${wording}. Your edits reach it as they are saved, and this window need not stay open.`}
            />
          </p>
          <pre className="code-block">{settings}</pre>
          {(isVariant || tools) && (
            <Notice tone="warning">
              {isVariant
                ? 'They name the variant, so copy them again once you adopt or rename it.'
                : 'They name the tool, so copy them again if you rename it.'}
            </Notice>
          )}
          <Hint text="Calls run the real bodies. Their secrets come from the project’s `.env` or from an `env` entry in these settings, not from keys typed into the app." />
        </>
      )}
    </Dialog>
  )
}
