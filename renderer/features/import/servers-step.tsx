import type { ReactElement } from 'react'
import { connectionOf } from '#shared/format/settings'
import type { ListedServers } from '#shared/import/source'
import { jsonEqual } from '#shared/json'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { DoneBadge } from '../../ui/text'
import { SecretsOf } from '../secrets/secret-rows'
import { Remarks } from './remarks'
import { closeImport, describeSource, openImport, useImport } from './store'

/** The servers of another client's settings. Each shows what it would run, and starts only when it is chosen. */
export function ServersStep({ listed }: { listed: ListedServers }): ReactElement {
  const known = Object.values(useProject(({ settings }) => settings.mcpServers) ?? {}).map(connectionOf)
  const back = (): void => {
    useImport.setState({ listed: null })
    openImport()
  }
  const footer = (
    <>
      <Button variant="ghost" onClick={back}>
        Back
      </Button>
      <Button onClick={closeImport}>Done</Button>
    </>
  )
  return (
    <Dialog title="Choose an MCP server" size="medium" footer={footer} onClose={closeImport}>
      <Remarks bad={listed.bad} notes={listed.notes} />
      {listed.servers.map(({ name, settings }) => {
        const source = { kind: 'mcp', server: settings, name } as const
        return (
          <section key={name} className="card stack tight" aria-label={name}>
            <div className="row">
              <h3 className="grow ellipsis">{name}</h3>
              {known.some((server) => jsonEqual(server, settings)) && <DoneBadge>In the project</DoneBadge>}
              <Button onClick={() => openImport(source)}>Connect</Button>
            </div>
            <pre className="code-block">{describeSource(source)}</pre>
            <SecretsOf value={settings} />
          </section>
        )
      })}
    </Dialog>
  )
}
