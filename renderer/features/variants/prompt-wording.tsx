import type { ReactElement } from 'react'
import { categoryOf } from '#shared/format/tool'
import type { Variant } from '#shared/format/variant'
import { own, unlessEmpty, withValueAt } from '#shared/json'
import { DiffEditor } from '../../monaco/diff-editor'
import { useProject } from '../../state/project'
import { Checkbox } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { Section } from '../../ui/page'
import { editVariant } from '../../state/variants'
import { Table } from '../../ui/table'
import { Sides } from './sides'

export function PromptWording({ name, variant }: { name: string; variant: Variant }): ReactElement {
  const original = useProject((project) => project.settings.system ?? '')
  const servers = useProject((project) => project.settings.mcpServers)
  const set = (key: keyof Variant, value: string | undefined): void =>
    editVariant(name, (current) => withValueAt(current, [key], value))
  const setInstructions = (server: string, text: string | undefined): void =>
    editVariant(name, (current) =>
      withValueAt(current, ['instructions'], unlessEmpty(withValueAt(current.instructions ?? {}, [server], text))),
    )
  return (
    <>
      <Section title="System prompt" hint="A case that has its own system prompt keeps it.">
        <Sides name={name} />
        <DiffEditor
          label="System prompt"
          language="plaintext"
          minLines={5}
          original={original}
          value={variant.system ?? original}
          onChange={(text) => set('system', text === original ? undefined : text)}
        />
      </Section>
      {Object.entries(servers ?? {}).map(([server, { instructions = '' }]) => (
        <Section
          key={server}
          title={`Instructions of ${server}`}
          hint="The model gets an MCP server’s instructions after the system prompt."
        >
          <Sides name={name} />
          <DiffEditor
            label={`Instructions of ${server}`}
            language="plaintext"
            minLines={3}
            original={instructions}
            value={own(variant.instructions, server) ?? instructions}
            onChange={(text) => setInstructions(server, text === instructions ? undefined : text)}
          />
        </Section>
      ))}
      <Section
        title="Routing"
        hint="With many tools, a model may choose better in two stages. The comparison counts the extra request and its tokens."
      >
        <Checkbox
          label="Pick a category first, and a tool second"
          value={variant.routing === 'category'}
          onChange={(isOn) => set('routing', isOn ? 'category' : undefined)}
        />
        {variant.routing && <Categories />}
      </Section>
    </>
  )
}

function Categories(): ReactElement {
  const tools = Object.entries(useProject((project) => project.tools))
  const categories = [...new Set(tools.map(([, tool]) => categoryOf(tool)))]
  if (categories.length < 2)
    return (
      <Notice tone="warning">
        All tools are in one category, so there is nothing to pick. Set each tool’s Category on its page.
      </Notice>
    )
  return (
    <Table headings={['Category', 'Tools']}>
      {categories.map((category) => (
        <tr key={category}>
          <td>{category}</td>
          <td className="mono">
            {tools.flatMap(([id, tool]) => (categoryOf(tool) === category ? id : [])).join(', ')}
          </td>
        </tr>
      ))}
    </Table>
  )
}
