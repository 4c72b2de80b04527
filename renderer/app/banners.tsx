import { ShieldAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Project } from '#shared/format/project'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { openPage } from '../state/navigation'
import { setTrust } from '../state/open-project'
import { useProject, useProjectStore } from '../state/project'
import { discardUnsaved, save, useSaving } from '../state/saving'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'

function needsTrust({ settings, tools }: Project): boolean {
  const hasEndpoints = Object.keys({ ...settings.models, ...settings.mcpServers }).length > 0
  return hasEndpoints || Object.values(tools).some((tool) => tool.code ?? tool.http ?? tool.mcp)
}

export function Banners(): ReactElement {
  const asksForTrust = useProjectStore(({ isTrusted, project }) => !isTrusted && needsTrust(project))
  const error = useSaving((state) => state.error)
  const flaw = useProject(({ problems }) => problems.find(({ file }) => file === SETTINGS_FILE))
  return (
    <section className="banners" aria-label="Warnings">
      {asksForTrust && (
        <Notice
          tone="warning"
          icon={ShieldAlert}
          actions={
            <Button isSmall onClick={() => setTrust(true)}>
              Trust this folder
            </Button>
          }
        >
          This project names code, commands or endpoints. None runs, and no key is sent, until you trust it. Editing,
          fixtures and the mock work already.
        </Notice>
      )}
      {flaw && error === null && (
        <Notice
          tone="danger"
          actions={
            <Button isSmall onClick={() => openPage({ kind: 'file', id: flaw.file, tab: String(flaw.line) })}>
              Show {flaw.file}
            </Button>
          }
        >
          {flaw.message}
        </Notice>
      )}
      {error !== null && (
        <Notice
          tone="danger"
          actions={
            <>
              <Button isSmall onClick={save}>
                Try again
              </Button>
              <Button isSmall onClick={discardUnsaved}>
                Discard my edits
              </Button>
            </>
          }
        >
          {`Your edits are kept here, but not saved. ${error}`}
        </Notice>
      )}
    </section>
  )
}
