import { sourceEdit, toolEdit } from '#shared/format/edits'
import { own } from '#shared/json'
import type { Feature, ToolProps } from '../../app/feature'
import { editTool } from '../../state/editing'
import { BodyTab } from './body-tab'
import { CodeBody, STARTER_CODE } from './code-body'
import { FixturesTable } from './fixtures-table'

export const feature: Feature = {
  toolTabs: [{ id: 'body', title: 'Body', order: 20, Component: BodyTab }],
  bodyEditors: [
    {
      id: 'fixtures',
      title: 'Fixtures',
      order: 10,
      create: (project, id, tool) => [toolEdit(project, id, { ...tool, fixtures: [{ result: 'ok' }] })],
      Component: ({ id, tool }: ToolProps) => (
        <FixturesTable
          tool={tool}
          value={tool.fixtures ?? []}
          onChange={(fixtures) => editTool(id, ['fixtures'], fixtures)}
        />
      ),
    },
    {
      id: 'code',
      title: 'TypeScript',
      order: 20,
      create: (project, id, tool) => [
        ...(own(project.sources, `tools/${id}.ts`) === undefined
          ? [sourceEdit(project, `tools/${id}.ts`, STARTER_CODE)]
          : []),
        toolEdit(project, id, { ...tool, code: `./${id}.ts` }),
      ],
      Component: CodeBody,
    },
  ],
}
