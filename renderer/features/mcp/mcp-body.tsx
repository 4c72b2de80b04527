import { List, Plus, Settings2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { toolEdit } from '#shared/format/edits'
import { jsonEqual, own } from '#shared/json'
import type { BodyEditor, ToolProps } from '../../app/feature'
import { edit, editTool } from '../../state/editing'
import { call } from '../../state/engine'
import { openPage } from '../../state/navigation'
import { currentProject, useProject } from '../../state/project'
import { Button, IconButton } from '../../ui/button'
import { Field, Select, TextInput } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { NameList } from '../../ui/name-list'
import { useRequest } from '../secrets/request'
import { SecretsOf } from '../secrets/secret-rows'
import { askToAddServer } from './actions'

export const mcpEditor: BodyEditor = {
  title: 'MCP',
  create: (project, id, tool) => [
    toolEdit(project, id, { ...tool, mcp: { server: Object.keys(project.settings.mcpServers ?? {})[0] ?? '' } }),
  ],
  Component: McpBody,
}

function McpBody({ id, tool }: ToolProps): ReactElement {
  const { server: serverName = '', tool: toolName } = tool.mcp ?? {}
  const servers = useProject(({ settings }) => settings.mcpServers) ?? {}
  const server = own(servers, serverName)
  const list = useRequest(server, () => call('mcp.tools', { server: server! }))
  const served = list.data?.find(({ name }) => name === (toolName ?? id))
  const addServer = async (): Promise<void> => {
    const name = await askToAddServer()
    if (name !== null) editTool(id, ['mcp', 'server'], name)
  }
  if (Object.keys(servers).length === 0) {
    const actions = [{ label: 'Add a server', icon: Plus, run: addServer }]
    return <Notice actions={actions}>This body calls a tool of an MCP server, and the project has none yet.</Notice>
  }
  const adopt = (): boolean =>
    edit('Take the server’s parameters', [
      toolEdit(currentProject(), id, {
        ...tool,
        description: tool.description || served!.description,
        parameters: served!.parameters,
      }),
    ])
  return (
    <>
      <Field label="Server" error={server ? undefined : 'The project has no such server.'}>
        <div className="row tight">
          <Select
            className="grow"
            value={serverName}
            options={Object.keys(servers)}
            onChange={(name) => editTool(id, ['mcp', 'server'], name)}
          />
          <IconButton icon={Plus} label="Add a server" onClick={addServer} />
          <IconButton
            icon={Settings2}
            label="Edit the servers"
            onClick={() => openPage({ kind: 'models', tab: 'mcp' })}
          />
        </div>
      </Field>
      <SecretsOf value={server} />
      <Field
        label="The server’s tool"
        hint="The model sees this project’s definition. Only the call goes to the server."
      >
        <div className="row">
          <TextInput
            className="mono"
            placeholder={id}
            value={toolName ?? ''}
            onChange={(name) => editTool(id, ['mcp', 'tool'], name || undefined)}
          />
          <Button {...list.button} icon={List} disabled={!server}>
            List tools
          </Button>
        </div>
        {list.error && <Notice tone="danger">{list.error}</Notice>}
        {list.data && (
          <NameList
            label="The server’s tools"
            items={list.data}
            typed={toolName ?? id}
            onPick={(name) => editTool(id, ['mcp', 'tool'], name)}
          />
        )}
      </Field>
      {served && !jsonEqual(served.parameters, tool.parameters) && (
        <Notice
          actions={[{ label: 'Take the server’s', run: adopt }]}
        >{`The parameters of \`${served.name}\` differ from this tool’s.`}</Notice>
      )}
    </>
  )
}
