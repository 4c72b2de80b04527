import type { ReactNode } from 'react'
import { placeKey } from '#shared/fix-first/fault'
import type { FixRow } from '#shared/fix-first/fix-list'
import { countFailures, describePattern } from '#shared/fix-first/phrases'
import { modelLabel } from '#shared/format/settings'
import { isObject, toPointer, valueAt, type Path } from '#shared/json'
import type { ToolProps } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { useResults } from '../../state/results'
import { Badge, Prose } from '../../ui/text'
import { showFailures, useFixLists } from './fix-lists'

export function DescriptionFailures({ id }: ToolProps): ReactNode {
  return <Failures tool={id} isHere={({ parameter }) => parameter === null} />
}

export function ParameterFailures({ id, tool, path }: ToolProps & { path: Path }): ReactNode {
  const node = valueAt(tool.parameters, path)
  const pointer = toPointer(['parameters', ...path, 'description'])
  // The form has no rows for what lies behind a `$ref` or in a union, so the row above stands for those.
  const isLast = isObject(node) && !node.properties && !node.items
  const name = toPointer(path).replace(/\/(?:properties\/([^/]*)|items)/g, (_, key?: string) =>
    key ? `.${key}` : '[]',
  )
  const isBelow = ({ parameter }: FixRow): boolean =>
    isLast && parameter !== null && ['.', '['].some((next) => `.${parameter}`.startsWith(name + next))
  return <Failures tool={id} isHere={(row) => row.path === pointer || isBelow(row)} isNamed={isBelow} />
}

interface Props {
  tool: string
  isHere: (row: FixRow) => boolean
  isNamed?: (row: FixRow) => boolean
}

/** What the last results hold against a text. */
function Failures({ tool, isHere, isNamed }: Props): ReactNode {
  const lists = useFixLists((state) => state.lists)
  return lists.flatMap(({ model, rows }) =>
    rows
      .filter((row) => row.tool === tool && isHere(row))
      .map((row) => {
        const lead = [isNamed?.(row) && `\`${row.parameter}\``, lists.length > 1 && modelLabel(model)].filter(Boolean)
        return <Line key={`${model} ${placeKey(row)}`} row={row} model={model} lead={lead.join(' on ')} />
      }),
  )
}

function Line({ row, model, lead }: { row: FixRow; model: string; lead: string }): ReactNode {
  const example = row.patterns[0]!.evidence[0]!.case
  const isStale = useResults(({ byModel }) => byModel.get(model)?.get(example)?.isStale)
  return (
    <button
      type="button"
      className="row top editor-failures"
      title="Show these trials"
      onClick={() => {
        // A variant's page has no room for the results.
        openPage({ kind: 'tool', id: row.tool! })
        showFailures(row, model)
      }}
    >
      <Badge tone={isStale ? 'neutral' : 'danger'}>
        {countFailures(row)}
        {isStale && ', before an edit'}
      </Badge>
      <span className={lead ? 'grow' : 'grow fix-pattern'}>
        <Prose text={`${lead && `${lead}: `}${describePattern(row)}`} />
      </span>
    </button>
  )
}
