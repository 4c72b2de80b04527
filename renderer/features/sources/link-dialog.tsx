import { ArrowLeft, FileSearch, LoaderCircle, ShieldAlert } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { Repository } from '#shared/api/sources'
import type { BadItem } from '#shared/import/found'
import type { ToolFile } from '#shared/sources/tool-files'
import { count, formatNumber } from '#shared/text'
import { call } from '../../state/engine'
import { openPage } from '../../state/navigation'
import { switchProject } from '../../state/open-project'
import { useProjectStore } from '../../state/project'
import { useAction } from '../../ui/action'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Checkbox } from '../../ui/fields'
import { TextField } from '../../ui/labelled-fields'
import { Empty, Notice } from '../../ui/notice'
import { Badge, Prose } from '../../ui/text'
import { toast } from '../../ui/toast'
import { FolderField } from './folder-field'

const TITLE = 'Use the tools in my code'
const MOST_NAMES = 5
/** Past this many files, the user picks, since each is run. */
const MOST_CHOSEN_AT_FIRST = 30

export function LinkDialog({ close }: { close: () => void }): ReactElement {
  // A project usually lies in its repository.
  const [dir, setDir] = useState(() => useProjectStore.getState().dir?.replace(/[^/\\]+$/, '') ?? '')
  const [repository, setRepository] = useState<Repository>()
  const [scan, { isPending: isScanning, error }] = useAction(async (folder: string) =>
    setRepository(await call('repository.scan', { dir: folder })),
  )
  if (repository) return <FilesStep repository={repository} onBack={() => setRepository(undefined)} close={close} />
  const choose = (folder: string, isFinal?: boolean): void => {
    setDir(folder)
    if (isFinal) void scan(folder)
  }
  const footer = <Working text={isScanning && 'Looking through the files…'} />
  const submit = { label: 'Find tools', isDisabled: dir.trim() === '' || isScanning }
  return (
    <Dialog title={TITLE} size="medium" footer={footer} submit={submit} onClose={close} onSubmit={() => scan(dir)}>
      <p className="muted">Callsheet looks for the files that define tools. It runs nothing until you say so.</p>
      <FolderField value={dir} error={error} onChange={choose} />
    </Dialog>
  )
}

function FilesStep({
  repository,
  onBack,
  close,
}: {
  repository: Repository
  onBack: () => void
  close: () => void
}): ReactElement {
  const { dir, files } = repository
  const openDir = useProjectStore((state) => state.dir)
  const paths = files.map(({ path }) => path)
  const [chosen, setChosen] = useState(paths.length > MOST_CHOSEN_AT_FIRST ? [] : paths)
  const [other, setOther] = useState('')
  const [projectDir, setProjectDir] = useState(openDir ?? repository.projectDir)
  const [python, setPython] = useState('')
  const wanted = [...paths.filter((path) => chosen.includes(path)), ...(other.trim() ? [other.trim()] : [])]
  const [link, { isPending: isLinking, error }] = useAction(async () => {
    let outcome: { tools: string[]; bad: BadItem[] } | undefined
    await switchProject(async () => {
      const linked = await call('repository.link', {
        dir,
        files: wanted,
        projectDir,
        python: python.trim() || undefined,
      })
      outcome = linked
      return linked.open
    })
    close()
    if (outcome) await announce(outcome.tools, outcome.bad)
  })
  const footer = (
    <>
      <Button variant="ghost" icon={ArrowLeft} disabled={isLinking} onClick={onBack}>
        Back
      </Button>
      <Working text={isLinking && 'Reading the tools…'} />
      <Button variant="primary" type="submit" autoFocus disabled={wanted.length === 0 || isLinking}>
        Trust and link {count(wanted.length, 'file')}
      </Button>
    </>
  )
  return (
    <Dialog title={TITLE} size="medium" footer={footer} onClose={close} onSubmit={link}>
      {files.length === 0 ? (
        <Empty
          icon={FileSearch}
          title="No file here seems to define tools"
          hint="Callsheet knows LangChain, the AI SDK, OpenAI’s Agents SDK, Pydantic AI, MCP servers, OpenAPI documents and tool JSON. If it missed a file, name it below."
        />
      ) : (
        <>
          <div className="row">
            <Checkbox
              label={`${count(files.length, 'file')} with tools`}
              value={chosen.length === paths.length}
              onChange={(isOn) => setChosen(isOn ? paths : [])}
            />
            <code className="muted ellipsis grow source-root">{dir}</code>
          </div>
          <div className="list-box source-list source-files">
            {files.map((file) => (
              <FileRow
                key={file.path}
                file={file}
                isChosen={chosen.includes(file.path)}
                onChange={(isOn) =>
                  setChosen(isOn ? [...chosen, file.path] : chosen.filter((path) => path !== file.path))
                }
              />
            ))}
          </div>
        </>
      )}
      <div className="columns">
        <TextField
          label="Another file"
          hint="Or `FILE#factory`, for a function that makes tools."
          className="mono"
          placeholder="Optional"
          value={other}
          onChange={setOther}
        />
        {wanted.some((path) => /\.py(#|$)/.test(path)) && (
          <TextField
            label="Python"
            hint="Left empty: the repository’s virtual environment."
            className="mono"
            placeholder="Optional"
            value={python}
            onChange={setPython}
          />
        )}
      </div>
      {openDir === null && (
        <TextField
          label="Project folder"
          hint={
            repository.hasProject && projectDir === repository.projectDir
              ? 'The tools join the project that is there.'
              : 'Plain YAML files, to commit beside your code.'
          }
          className="mono"
          value={projectDir}
          onChange={setProjectDir}
        />
      )}
      {error ? (
        <Notice tone="danger">{error}</Notice>
      ) : (
        <Notice tone="warning" icon={ShieldAlert}>
          Linking runs these files with your rights, now and whenever they change. Do it only for code that you trust.
        </Notice>
      )}
    </Dialog>
  )
}

function FileRow({
  file,
  isChosen,
  onChange,
}: {
  file: ToolFile
  isChosen: boolean
  onChange: (isOn: boolean) => void
}): ReactElement {
  const { path, framework, names } = file
  const more = names.length > MOST_NAMES ? ` and ${formatNumber(names.length - MOST_NAMES)} more` : ''
  return (
    <div>
      <div className="row">
        <Checkbox label={<code>{path}</code>} value={isChosen} onChange={onChange} />
        <Badge tone="accent">{framework}</Badge>
      </div>
      {names.length > 0 && <p className="muted small ellipsis">{names.slice(0, MOST_NAMES).join(', ') + more}</p>}
    </div>
  )
}

function Working({ text }: { text: string | false | undefined }): ReactElement {
  return (
    <p className="row grow muted small" role="status">
      {text && <LoaderCircle className="spin" aria-hidden />}
      {text}
    </p>
  )
}

async function announce(tools: string[], bad: BadItem[]): Promise<void> {
  openPage({ kind: 'tool', id: tools[0] })
  const linked = `Linked ${count(tools.length, 'tool')}.`
  if (bad.length === 0) return toast(linked)
  await showDialog((close) => (
    <Dialog
      title={`${linked} ${count(bad.length, 'item')} could not come in.`}
      size="medium"
      footer={
        <Button variant="primary" onClick={() => close()}>
          Go on
        </Button>
      }
      onClose={close}
    >
      {bad.map(({ where, message }, index) => (
        <p key={index}>
          <Prose text={message.includes(where) ? message : `\`${where}\`: ${message}`} />
        </p>
      ))}
    </Dialog>
  ))
}
