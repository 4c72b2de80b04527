import { toolEdit } from '#shared/format/edits'
import type { BodyEditor } from '../../app/feature'
import { editTool } from '../../state/editing'
import { FixturesTable } from './fixtures-table'

export const fixturesEditor: BodyEditor = {
  title: 'Fixtures',
  create: (project, id, tool) => [toolEdit(project, id, { ...tool, fixtures: [{ result: 'ok' }] })],
  Component: ({ id, tool }) => (
    <FixturesTable
      tool={tool}
      value={tool.fixtures ?? []}
      onChange={(fixtures) => editTool(id, ['fixtures'], fixtures)}
    />
  ),
}
