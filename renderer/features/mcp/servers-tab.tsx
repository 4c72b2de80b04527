import { Plug, PlugZap, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { connectionOf, type McpServer } from '#shared/format/settings'
import { count, listNames } from '#shared/text'
import { editSettings } from '../../state/editing'
import { call } from '../../state/engine'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Field, ParsedInput } from '../../ui/fields'
import { OptionalTextField } from '../../ui/labelled-fields'
import { Menu } from '../../ui/menu'
import { Empty, Notice } from '../../ui/notice'
import { PageBody } from '../../ui/page'
import { Badge } from '../../ui/text'
import { useRequest } from '../secrets/request'
import { SecretsOf } from '../secrets/secret-rows'
import { TemplateRows } from '../secrets/template-rows'
import { askToAddServer, serverMenu } from './actions'
import { formatAddress, parseAddress } from './address'

export function ServersTab(): ReactElement {
  const servers = Object.entries(useProject(({ settings }) => settings.mcpServers) ?? {})
  if (servers.length === 0)
    return (
      <Empty
        icon={Plug}
        title="No MCP server yet"
        hint="Add one, and a tool’s body can call any of its tools, under a wording of your own."
      >
        <Button variant="primary" icon={Plus} onClick={askToAddServer}>
          Add a server
        </Button>
      </Empty>
    )
  return (
    <PageBody>
      <div className="stack">
        {servers.map(([name, server]) => (
          <ServerCard key={name} name={name} server={server} />
        ))}
        <div className="row">
          <Button icon={Plus} onClick={askToAddServer}>
            Add a server
          </Button>
        </div>
      </div>
    </PageBody>
  )
}

function ServerCard({ name, server }: { name: string; server: McpServer }): ReactElement {
  const test = useRequest(connectionOf(server), () => call('mcp.tools', { server }))
  const rows = server.url
    ? ({ key: 'headers', title: 'Headers', noun: 'header' } as const)
    : ({ key: 'env', title: 'Environment', noun: 'variable' } as const)
  return (
    <section className="card stack" aria-label={name}>
      <div className="row">
        <h2 className="ellipsis">{name}</h2>
        <Badge>{!server.url ? 'stdio' : server.type === 'sse' ? 'SSE' : 'Streamable HTTP'}</Badge>
        <span className="grow" />
        <Button {...test.button} icon={PlugZap}>
          Test connection
        </Button>
        <Menu items={serverMenu(name)} />
      </div>
      {test.error && <Notice tone="danger">{test.error}</Notice>}
      {test.data && (
        <Notice tone="success">{`It offers ${count(test.data.length, 'tool')}${test.data.length > 0 ? ': ' : ''}${listNames(
          test.data.map((tool) => tool.name),
          5,
        )}.`}</Notice>
      )}
      <Field label="Command or URL">
        <ParsedInput
          className="mono"
          isDeferred
          isMultiline
          value={server}
          format={formatAddress}
          parse={(text) => parseAddress(text, server)}
          onChange={(next) => editSettings(['mcpServers', name], next)}
        />
      </Field>
      {server.command !== undefined && (
        <OptionalTextField
          label="Folder to run in"
          className="mono"
          placeholder="The project’s folder"
          value={server.cwd}
          onChange={(text) => editSettings(['mcpServers', name, 'cwd'], text)}
        />
      )}
      <TemplateRows
        title={rows.title}
        noun={rows.noun}
        owner={name}
        placeholder="Text, or {{env.NAME}}"
        value={server[rows.key]}
        onChange={(next) => editSettings(['mcpServers', name, rows.key], next)}
      />
      <SecretsOf value={server} />
      <OptionalTextField
        label="Instructions"
        hint="What the server says about its tools. The model gets it after the system prompt."
        isMultiline
        value={server.instructions}
        onChange={(text) => editSettings(['mcpServers', name, 'instructions'], text)}
      />
    </section>
  )
}
