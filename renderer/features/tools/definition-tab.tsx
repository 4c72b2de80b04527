import { Fragment, useState, type ReactElement } from 'react'
import { partsOf, type ToolProps } from '../../app/feature'
import { choosePart, renderParts } from '../../app/slot'
import { CodeEditor } from '../../monaco/code-editor'
import { editTool } from '../../state/editing'
import { KeyInput } from '../../ui/collections'
import { Field } from '../../ui/fields'
import { OptionalTextField } from '../../ui/labelled-fields'
import { Disclosure, PageBody, Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'
import { TryIt } from '../bodies/try-it'
import { WhatTheModelSees } from './what-the-model-sees'

export function DefinitionTab({ id, tool }: ToolProps): ReactElement {
  const [view, setView] = useState<string>()
  const { options, chosen } = choosePart(partsOf('parameterViews'), view)
  return (
    <PageBody>
      {renderParts(partsOf('definitionHeads'), { id, tool })}
      <div key={id} className="columns" data-reveal="name">
        <Field label="Name">
          {/* Earlier turns follow the name, which must not pass through another tool's while it is typed. */}
          <KeyInput taken={[]} value={tool.name ?? id} onChange={(name) => editTool(id, ['name'], name)} />
        </Field>
        <OptionalTextField
          label="Category"
          placeholder="Optional, for routing"
          value={tool.category}
          onChange={(text) => editTool(id, ['category'], text)}
        />
      </div>
      <Section title="Description" reveal="description">
        <CodeEditor
          label="Description"
          language="plaintext"
          subject={id}
          placeholder="What it does, when to use it and when not, and what it returns"
          value={tool.description ?? ''}
          onChange={(text) => editTool(id, ['description'], text)}
        >
          {(mounted) => (
            <Fragment key={id}>{renderParts(partsOf('descriptionAddons'), { id, tool, ...mounted })}</Fragment>
          )}
        </CodeEditor>
        <div className="row wrap tool-actions">{renderParts(partsOf('toolActions'), { id, tool })}</div>
      </Section>
      <Section
        title="Parameters"
        reveal="parameters"
        actions={<Segmented label="View of the parameters" value={chosen.id} options={options} onChange={setView} />}
      >
        <chosen.Component key={id} id={id} tool={tool} />
      </Section>
      <Disclosure title="What the model sees">
        <WhatTheModelSees id={id} tool={tool} />
      </Disclosure>
      <Disclosure title="Try it" detail="Call the tool alone">
        <TryIt key={id} id={id} tool={tool} />
      </Disclosure>
    </PageBody>
  )
}
