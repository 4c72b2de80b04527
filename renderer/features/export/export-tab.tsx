import './export.css'
import { Copy, Plug, Save } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import type { ExportPreview, ToolReport } from '#shared/api/export'
import type { ToolProps } from '../../app/feature'
import { CodeEditor } from '../../monaco/code-editor'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Select } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { Badge } from '../../ui/text'
import { copyText } from '../../ui/toast'
import { saveExport } from './actions'
import { Findings } from './findings'
import { FolderStatus } from './folder-status'
import { SNIPPET_LANGUAGE } from './language'
import { OptionBar } from './option-bar'
import { showServing } from './serve-dialog'
import { toOptions, useExportSettings } from './settings'

const SCHEMA_NAMES: Record<ToolReport['schema'], string> = {
  zod: 'Zod',
  pydantic: 'Pydantic',
  'json-schema': 'JSON Schema',
}

export function ExportTab({ id }: ToolProps): ReactElement {
  const project = useProject((project) => project)
  const settings = useExportSettings()
  const options = toOptions(settings, project, id)
  const out = settings.folders[options.format]
  const [path, setPath] = useState<string>()
  const [saving, setSaving] = useState({ isUnderWay: false, done: 0 })
  const version = useMemo(() => [project, saving.done], [project, saving.done])
  const { data, error } = useQuery('export.preview', { options, path, tool: id, out }, version)
  // The last preview stays while the next one loads, so that the page does not blink.
  const [preview, setPreview] = useState(data)
  if (data && data !== preview) setPreview(data)

  async function save(): Promise<void> {
    setSaving({ ...saving, isUnderWay: true })
    await saveExport(options).finally(() => setSaving({ isUnderWay: false, done: saving.done + 1 }))
  }

  return (
    <div className="page-fill stack">
      <OptionBar options={options}>
        <Button
          icon={Copy}
          title="Copy the file that shows"
          disabled={!data}
          onClick={() => copyText(data!.shown.text)}
        >
          Copy
        </Button>
        <Button
          icon={Save}
          variant="primary"
          title="Save all the files into a folder"
          disabled={!!error || saving.isUnderWay}
          onClick={save}
        >
          Save
        </Button>
      </OptionBar>
      {error ? (
        <Notice tone="danger">{error}</Notice>
      ) : (
        preview && <Preview preview={preview} onChoose={setPath} onServe={() => showServing(options)} />
      )}
      {out && <FolderStatus out={out} options={options} saves={saving.done} isBlocked={!!error} />}
    </div>
  )
}

interface PreviewProps {
  preview: ExportPreview
  onChoose: (path: string) => void
  onServe: () => unknown
}

function Preview({ preview, onChoose, onServe }: PreviewProps): ReactElement {
  const { shown, paths, packages, tools } = preview
  const report = tools.find(({ file }) => file === shown.path)
  const language = shown.path.endsWith('.py') ? 'python' : shown.path.endsWith('.json') ? 'json' : SNIPPET_LANGUAGE
  return (
    <>
      <Findings preview={preview} />
      <div className="row">
        <Select aria-label="File" className="mono export-file" options={paths} value={shown.path} onChange={onChoose} />
        {report && <Badge tone="accent">{SCHEMA_NAMES[report.schema]}</Badge>}
        <span className="grow" />
        <Button isSmall icon={Plug} title="Let an MCP client call the live tools" onClick={onServe}>
          Serve over MCP
        </Button>
      </div>
      <CodeEditor
        label="Exported code"
        language={language}
        path={`exported/${shown.path}`}
        value={shown.text}
        fills
        isUnwrapped
      />
      {packages.length > 0 && <p className="muted small">Needs {packages.join(', ')}</p>}
    </>
  )
}
