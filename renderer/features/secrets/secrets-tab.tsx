import { KeyRound } from 'lucide-react'
import type { ReactElement } from 'react'
import { secretUsers } from '#shared/format/secret-names'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Empty, Notice } from '../../ui/notice'
import { PageBody, Section } from '../../ui/page'
import { SecretRows } from './secret-rows'

export function SecretsTab(): ReactElement {
  const users = secretUsers(useProject((project) => project))
  const { data } = useQuery('secrets.state', { names: [] })
  if (users.size === 0)
    return (
      <Empty
        icon={KeyRound}
        title="The project names no secret"
        hint="Give a model a key, or write `{{env.NAME}}` in an HTTP body or an MCP server. Each name then shows here, to be given its value."
      />
    )
  return (
    <PageBody>
      <Section
        title="Variables that the project names"
        hint="The environment comes first, then the project’s `.env`, then what you type here. A typed value stays out of the project’s folder, so the command line does not see it."
      >
        {data?.isPersistent === false && (
          <Notice tone="warning">
            There is no key store here, so a typed value lasts until the app closes. Put it in `.env` to keep it.
          </Notice>
        )}
        <SecretRows names={[...users.keys()].sort()} usersOf={(name) => users.get(name)!.join(', ')} />
      </Section>
    </PageBody>
  )
}
