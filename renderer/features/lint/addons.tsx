import { findNodeAtLocation, parseTree } from 'jsonc-parser'
import type { ReactElement } from 'react'
import { BODY_KINDS, type Tool } from '#shared/format/tool'
import { isObject, jsonEqual, valueAt, type JsonObject, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { TextRange } from '#shared/language/sentences'
import type { Finding } from '#shared/lint/finding'
import { isRepetitive } from '#shared/lint/rules'
import { writtenType } from '#shared/schema/form'
import type { ToolProps } from '../../app/feature'
import type { Mounted } from '../../monaco/code-editor'
import { FindingList } from './finding-row'
import { useMarkers } from './markers'
import { useReport, useToolFindings } from './report'

export function DescriptionFindings({ id, model }: ToolProps & Mounted): ReactElement {
  useMarkers(model, useToolFindings(id, 'description'), locateInProse)
  return (
    <FindingList
      label="Findings on the tool"
      findings={useToolFindings(id, 'name', 'description', 'lint', undefined)}
    />
  )
}

export function SchemaFindings({ id, model }: ToolProps & Mounted): ReactElement {
  const findings = useToolFindings(id, 'parameters')
  useMarkers(model, findings, locateInJson)
  return <FindingList label="Findings on the schema" findings={findings} />
}

export function ParameterFindings({ id, tool, path }: ToolProps & { path: Path }): ReactElement {
  const findings = useToolFindings(id, 'parameters').filter((finding) => jsonEqual(placeInForm(tool, finding), path))
  return <FindingList label={`Findings on ${path.at(-1) ?? 'the schema'}`} findings={findings} />
}

export function BodyFindings({ id }: ToolProps): ReactElement {
  return <FindingList label="Findings on the results" findings={useToolFindings(id, ...BODY_KINDS)} />
}

export function CaseFindings({ id }: { id: string }): ReactElement {
  return (
    <FindingList
      label="Findings on the case"
      findings={useReport().findings.filter((finding) => finding.case === id)}
    />
  )
}

function locateInProse(text: string): (finding: Finding) => TextRange {
  // A hint is about what is missing, so it does not claim the text.
  return ({ range, severity }) => range ?? [0, severity === 'hint' ? 1 : text.length]
}

function locateInJson(text: string): (finding: Finding) => TextRange {
  const root = parseTree(text)
  return ({ path, range }) => {
    // A missing key is marked on the nearest thing above it.
    for (let length = path.length; root && length > 1; length--) {
      const node = findNodeAtLocation(root, path.slice(1, length))
      if (!node) continue
      if (range && node.type === 'string') {
        const offsetOf = (index: number): number => node.offset + toJson(String(node.value).slice(0, index)).length - 1
        return [offsetOf(range[0]), offsetOf(range[1])]
      }
      const shown = node.type === 'object' && node.parent?.type === 'property' ? node.parent.children![0]! : node
      return [shown.offset, shown.offset + shown.length]
    }
    return [0, 1]
  }
}

/** The deepest schema on a finding's path for which the form has a row. What would repeat in every row stands above them. */
function placeInForm({ parameters }: Tool, { path, rule }: Finding): Path {
  if (isRepetitive(rule)) return []
  let place: Path = []
  for (;;) {
    const [keyword, name] = path.slice(place.length + 1)
    const type = place.length === 0 ? 'object' : writtenType(valueAt(parameters, place) as JsonObject)
    const isProperty = type === 'object' && keyword === 'properties' && name !== undefined
    const next = [...place, ...(isProperty ? [keyword, name] : ['items'])]
    if ((!isProperty && (type !== 'array' || keyword !== 'items')) || !isObject(valueAt(parameters, next))) return place
    place = next
  }
}
