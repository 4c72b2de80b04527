import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { messageSchema, textOf, type Message } from '#shared/format/case'
import { asText, own, withValueAt, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import { uniqueName } from '#shared/names'
import { starterArguments } from '#shared/schema/form'
import { currentProject, useToolIds } from '../../state/project'
import { AddButton, Button, IconButton } from '../../ui/button'
import { Select, TextArea, TextInput } from '../../ui/fields'
import { Menu } from '../../ui/menu'
import { schemaOfTool } from './actions'

const PLACEHOLDERS = { user: 'What the user said', assistant: 'What the model said', tool: 'What the tool returned' }

/** The turns before the model's, in OpenAI's chat shape. */
export function Conversation({
  value: messages,
  onChange,
}: {
  value: Message[]
  onChange: (messages: Message[]) => void
}): ReactElement {
  const tools = useToolIds()
  const set = (path: Path, value: unknown): void => onChange(withValueAt(messages, path, value))
  const addCall = (toolId: string): void => {
    const id = uniqueName(
      'call',
      messages.flatMap((message) => message.tool_call_id ?? []),
      '_',
    )
    const called = {
      name: own(currentProject().tools, toolId)?.name ?? toolId,
      arguments: toJson(starterArguments(schemaOfTool(toolId))),
    }
    onChange([
      ...messages,
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: called }] },
      { role: 'tool', tool_call_id: id, content: '' },
    ])
  }
  return (
    <div className="stack tight">
      {messages.map((message, index) => (
        <div key={index} className="row top tight">
          <Select
            className="message-role"
            aria-label={`Role of message ${index + 1}`}
            value={message.role}
            options={messageSchema.shape.role.options}
            onChange={(role) => set([index, 'role'], role)}
          />
          <div className="stack tight grow">
            {(!message.tool_calls?.length || textOf(message) !== '') && (
              <TextArea
                aria-label={`Message ${index + 1}`}
                placeholder={own(PLACEHOLDERS, message.role)}
                value={textOf(message)}
                onChange={(text) => set([index, 'content'], text)}
              />
            )}
            {message.tool_calls?.map(({ function: called }, place) => (
              <div key={place} className="row top tight">
                <TextInput
                  className="mono"
                  style={{ width: '40%' }}
                  aria-label={`Tool called in message ${index + 1}`}
                  value={called.name}
                  onChange={(name) => set([index, 'tool_calls', place, 'function', 'name'], name)}
                />
                <TextArea
                  className="mono"
                  aria-label={`Arguments in message ${index + 1}`}
                  value={asText(called.arguments ?? '')}
                  onChange={(text) => set([index, 'tool_calls', place, 'function', 'arguments'], text)}
                />
              </div>
            ))}
          </div>
          <IconButton
            icon={X}
            label={`Remove message ${index + 1}`}
            disabled={messages.length === 1}
            onClick={() => set([index], undefined)}
          />
        </div>
      ))}
      <div className="row">
        <AddButton
          onClick={() =>
            onChange([...messages, { role: messages.at(-1)?.role === 'assistant' ? 'user' : 'assistant', content: '' }])
          }
        >
          Add message
        </AddButton>
        <Menu align="start" items={() => tools.map((id) => ({ label: id, run: () => addCall(id) }))}>
          <Button isSmall variant="ghost" icon={Plus} disabled={tools.length === 0}>
            Add an earlier call
          </Button>
        </Menu>
      </div>
      {messages.at(-1)?.role === 'assistant' && (
        <p className="muted small">The model speaks next, so end with the user or with a tool’s result.</p>
      )}
    </div>
  )
}
