import { PencilLine, Wrench } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { askToRenameTool, newTool } from './actions'
import { BodyTab } from './body-tab'
import { DefinitionTab } from './definition-tab'
import { ParameterForm } from './parameter-form'
import { SchemaView } from './schema-view'
import { ToolPage } from './tool-page'
import { ToolsSection } from './tools-section'

export const feature: Feature = {
  pages: { tool: { Component: ToolPage, isReused: true } },
  sidebarSections: [{ order: 10, Component: ToolsSection }],
  toolTabs: [
    { id: 'definition', title: 'Definition', order: 10, Component: DefinitionTab },
    { id: 'body', title: 'Body', order: 20, Component: BodyTab },
  ],
  parameterViews: [
    { id: 'form', title: 'Form', order: 10, Component: ParameterForm },
    { id: 'schema', title: 'JSON Schema', order: 20, Component: SchemaView },
  ],
  commands: [
    { id: 'tool.new', title: 'New tool…', icon: Wrench, menu: 'File', run: newTool },
    {
      id: 'tool.rename',
      title: 'Rename this tool…',
      icon: PencilLine,
      shortcut: 'F2',
      isEnabled: () => currentPage().kind === 'tool',
      run: () => askToRenameTool(currentPage().id!),
    },
  ],
}
