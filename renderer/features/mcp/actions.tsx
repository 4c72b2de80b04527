import { Pencil, Trash2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { settingsEdit, toolEdit, variantEdit, type Edit } from '#shared/format/edits'
import { mapKeys, own, unlessEmpty, withValueAt } from '#shared/json'
import { edit, editSettings } from '../../state/editing'
import { currentProject } from '../../state/project'
import { askText, showDialog } from '../../ui/ask'
import { Dialog } from '../../ui/dialog'
import { TextField } from '../../ui/labelled-fields'
import type { MenuItems } from '../../ui/menu'
import { ADDRESS_HINT, parseAddress } from './address'

function nameMistake(name: string): string | undefined {
  return own(currentProject().settings.mcpServers, name) && 'A server has that name.'
}

/** Resolves to the new server's name, or null. */
export function askToAddServer(): Promise<string | null> {
  return showDialog((close) => <AddServerDialog close={close} />)
}

function AddServerDialog({ close }: { close: (name: string | null) => void }): ReactElement {
  const [typedName, setName] = useState('')
  const [address, setAddress] = useState('')
  const name = typedName.trim()
  const server = parseAddress(address)
  const submit = { label: 'Add server', isDisabled: !name || Boolean(nameMistake(name)) || 'error' in server }
  const add = (): unknown => 'value' in server && editSettings(['mcpServers', name], server.value) && close(name)
  return (
    <Dialog title="New MCP server" size="medium" submit={submit} onClose={() => close(null)} onSubmit={add}>
      <TextField label="Name" error={nameMistake(name)} className="mono" value={typedName} onChange={setName} />
      <TextField
        label="Command or URL"
        hint={ADDRESS_HINT}
        error={address && 'error' in server ? server.error : undefined}
        className="mono"
        placeholder="npx -y @modelcontextprotocol/server-everything"
        value={address}
        onChange={setAddress}
      />
    </Dialog>
  )
}

/** Has the variants that reword a server's instructions follow it to a new name, or to none. */
function instructionEdits(name: string, renamed: string | null): Edit[] {
  const project = currentProject()
  return Object.entries(project.variants).flatMap(([id, variant]) => {
    const text = own(variant.instructions, name)
    if (text === undefined) return []
    const others = withValueAt(variant.instructions!, [name], undefined)
    const instructions = unlessEmpty(renamed === null ? others : { ...others, [renamed]: text })
    return variantEdit(project, id, withValueAt(variant, ['instructions'], instructions))
  })
}

/** The tools that call it follow. */
async function askToRename(name: string): Promise<void> {
  const check = (other: string): string | undefined => (other === name ? undefined : nameMistake(other))
  const renamed = await askText({ title: 'Rename the server', label: 'Name', action: 'Rename', initial: name, check })
  if (renamed === null || renamed === name) return
  const project = currentProject()
  const mcpServers = mapKeys(project.settings.mcpServers ?? {}, (other) => (other === name ? renamed : other))
  const callers = Object.entries(project.tools).filter(([, tool]) => tool.mcp?.server === name)
  edit('Rename an MCP server', [
    settingsEdit(project, { ...project.settings, mcpServers }),
    ...callers.map(([id, tool]) => toolEdit(project, id, withValueAt(tool, ['mcp', 'server'], renamed))),
    ...instructionEdits(name, renamed),
  ])
}

function remove(name: string): void {
  const project = currentProject()
  const settings = withValueAt(project.settings, ['mcpServers', name], undefined)
  edit('Delete an MCP server', [settingsEdit(project, settings), ...instructionEdits(name, null)], {
    announce: `Deleted \`${name}\`.`,
  })
}

export function serverMenu(name: string): MenuItems {
  return () => [
    { label: 'Rename…', icon: Pencil, run: () => askToRename(name) },
    { label: 'Delete', icon: Trash2, isDanger: true, run: () => remove(name) },
  ]
}
