import { Plus, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { expectedTools } from '#shared/format/case'
import { withCaseFixtures, withOutage } from '#shared/format/outage'
import { own } from '#shared/json'
import { useProject } from '../../state/project'
import { Button, IconButton } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Disclosure } from '../../ui/page'
import { FixturesTable } from '../bodies/fixtures-table'
import type { CaseProps } from './case-page'

export function CaseFixtures({ testCase, set }: CaseProps): ReactElement {
  const tools = useProject((project) => project.tools)
  const overrides = Object.entries(testCase.fixtures ?? {})
  const expected = expectedTools(testCase)
  const others = [...new Set([...expected, ...Object.keys(tools).sort()])].filter((id) => !own(testCase.fixtures, id))
  return (
    <Disclosure
      title="Fixtures for this case"
      startsOpen={overrides.length > 0}
      detail="In place of a tool’s body, to stage an outage"
    >
      {overrides.map(([id, fixtures]) => (
        <div key={id} className="card call-card">
          <div className="row">
            <code className="grow ellipsis">{id}</code>
            <IconButton
              icon={Trash2}
              label={`Use the body of ${id} again`}
              onClick={() => set([], withCaseFixtures(testCase, id, undefined))}
            />
          </div>
          <FixturesTable
            tool={own(tools, id) ?? {}}
            value={fixtures}
            onChange={(next) => set([], withCaseFixtures(testCase, id, next))}
          />
        </div>
      ))}
      <div>
        <Menu
          align="start"
          items={() => others.map((id) => ({ label: id, run: () => set([], withOutage(testCase, id)) }))}
        >
          <Button isSmall icon={Plus} disabled={others.length === 0}>
            Override a tool
          </Button>
        </Menu>
      </div>
    </Disclosure>
  )
}
