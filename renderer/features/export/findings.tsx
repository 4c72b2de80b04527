import type { ReactElement } from 'react'
import { remarksOn, type ExportPreview, type ToolReport } from '#shared/api/export'
import { formatPath } from '#shared/json'
import { count, quote } from '#shared/text'
import { Notice } from '../../ui/notice'

const MOST_CHANGES_SHOWN = 200

/** What the user must know of the file that shows: how it differs from what was tested, and what is left to do. */
export function Findings({ preview }: { preview: ExportPreview }): ReactElement {
  const inFile = preview.tools.filter(({ file }) => file === preview.shown.path)
  // A file that holds no tool, such as the index, speaks for all of them.
  const tools = inFile.length > 0 ? inFile : preview.tools
  const changed = tools.filter(({ changes }) => changes.length > 0)
  const remarks = tools.flatMap((tool) =>
    remarksOn(tool).map((note) => (tools.length > 1 ? `\`${tool.id}\`: ${note}` : note)),
  )
  const notes = [...preview.notes, ...remarks.slice(0, MOST_CHANGES_SHOWN)]
  return (
    <div className="stack tight export-findings" role="group" aria-label="Notes on the export" tabIndex={0}>
      {changed.length > 0 ? (
        <Notice tone="warning">
          {`The model will see ${count(changed.flatMap(({ changes }) => changes).length, 'change')} that you have not tested.`}
          <Changes tools={changed} showsTool={tools.length > 1} />
        </Notice>
      ) : (
        <Notice tone="success">{`Sends the same ${tools.length > 1 ? 'definitions' : 'definition'} as Callsheet does.`}</Notice>
      )}
      {notes.length > 0 && <Notice>{notes.join('\n')}</Notice>}
    </div>
  )
}

function Changes({ tools, showsTool }: { tools: ToolReport[]; showsTool: boolean }): ReactElement {
  const rows = tools.flatMap(({ id, changes }) =>
    changes.map((change) => ({ ...change, place: formatPath(showsTool ? [id, ...change.path] : change.path) })),
  )
  return (
    <table className="table export-changes">
      <thead>
        <tr>
          <th>Where</th>
          <th>Tested</th>
          <th>Exported</th>
        </tr>
      </thead>
      <tbody className="mono">
        {rows.slice(0, MOST_CHANGES_SHOWN).map(({ place, tested, exported }, index) => (
          <tr key={index}>
            <td>{place}</td>
            {[tested, exported].map((value, side) => (
              <td key={side}>{value === undefined ? <span className="muted">absent</span> : quote(value)}</td>
            ))}
          </tr>
        ))}
      </tbody>
      {rows.length > MOST_CHANGES_SHOWN && (
        <caption>{`The first ${MOST_CHANGES_SHOWN}. Export one tool to see the rest.`}</caption>
      )}
    </table>
  )
}
