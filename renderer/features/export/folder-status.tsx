import { FolderOpen, RefreshCw } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import { FILE_STATES, type ExportOptions } from '#shared/api/export'
import { toJson } from '#shared/json-text'
import { count } from '#shared/text'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button, IconButton } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { Popover } from '../../ui/menu'
import { Badge } from '../../ui/text'
import { chooseFolder } from './actions'

/** A check formats every file, so in a larger project it waits to be asked for. */
const MOST_TOOLS_WATCHED = 50

interface FolderStatusProps {
  out: string
  options: ExportOptions
  /** Counts the saves so far. */
  saves: number
  /** Set while the export has an error. Another folder may mend it, so that choice stays. */
  isBlocked: boolean
}

/** The folder that Save writes into, and whether it has drifted from the project. */
export function FolderStatus({ out, options, saves, isBlocked }: FolderStatusProps): ReactElement {
  const project = useProject((project) => project)
  const [asked, setAsked] = useState({ of: '', project })
  const subject = toJson([out, options])
  const isDue =
    Object.keys(project.tools).length <= MOST_TOOLS_WATCHED || (asked.of === subject && asked.project === project)
  const version = useMemo(() => [project, saves, asked], [project, saves, asked])
  const { data, error } = useQuery('export.check', isDue && !isBlocked ? { options, out } : null, version)
  const drifted = data?.files.filter(({ state }) => state !== 'current') ?? []
  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      <div className="row" role="group" aria-label="Export folder">
        <Button
          variant="ghost"
          isSmall
          icon={FolderOpen}
          className="export-folder"
          title={`${out}\nChoose another folder`}
          onClick={() => chooseFolder(options.format)}
        >
          <span className="ellipsis">{out}</span>
        </Button>
        <span className="grow" />
        {data && drifted.length === 0 && <Badge tone="success">Up to date</Badge>}
        {drifted.length > 0 && (
          <Popover
            label="Files that differ"
            trigger={<Button isSmall>{count(drifted.length, 'file differs', 'files differ')}</Button>}
          >
            <ul className="export-drift" tabIndex={0}>
              {drifted.map(({ path, state }) => (
                <li key={path}>
                  <code>{path}</code> <span className="muted">{FILE_STATES[state]}</span>
                </li>
              ))}
            </ul>
          </Popover>
        )}
        <IconButton
          isSmall
          icon={RefreshCw}
          label="Check for drift"
          onClick={() => setAsked({ of: subject, project })}
        />
      </div>
    </>
  )
}
