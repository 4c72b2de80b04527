import { expect, onTestFinished } from 'vitest'
import { Engine } from '#main/engine/engine'
import { linkRepository } from '#main/engine/repository'
import { toolEdit } from '#shared/format/edits'
import { withValueAt } from '#shared/json'
import { PYTHON } from './needs'
import { read } from './project'
import { commit, git, tempRepository } from './repository'

/** `TOOL`, or `TOOL.parameter.inner`, with `[]` for a list's items. */
function pathOf(field: string) {
  const [id = '', ...names] = field.split('.')
  const inside = names.flatMap((name) => (name === '[]' ? ['items'] : ['properties', name]))
  return { id, path: [...(names.length > 0 ? ['parameters', ...inside] : []), 'description'] }
}

/** A repository whose project is linked to `from`, with everything committed. */
export async function linkedRepository(
  files: Record<string, unknown>,
  from = Object.keys(files).slice(0, 1),
  install = (_repository: string) => {},
) {
  const repository = tempRepository({ '.gitignore': 'node_modules\n', ...files })
  install(repository)
  const python = from.some((file) => /\.py\b/.test(file)) ? (process.env.TEST_PYTHON ?? PYTHON) : undefined
  const { projectDir: dir, bad } = await linkRepository({
    dir: repository,
    files: from,
    projectDir: 'callsheet',
    python,
  })
  expect(bad).toEqual([])
  commit(repository)
  const engine = new Engine(dir, { isTrusted: true })
  onTestFinished(() => engine.close())

  const reword = (texts: Record<string, string | undefined>) => {
    const tools = {}
    for (const [field, text] of Object.entries(texts)) {
      const { id, path } = pathOf(field)
      tools[id] = withValueAt(tools[id] ?? engine.project.tools[id]!, path, text)
    }
    engine.saveEdits(Object.entries(tools).map(([id, tool]) => toolEdit(engine.project, id, tool)))
  }
  const apply = async (texts: Record<string, string | undefined> = {}, request = {}) => {
    reword(texts)
    const plan = await engine.apply.plan(request)
    if (plan.written.length > 0) await engine.apply.write(plan.id)
    return plan.left.map(({ tool, reason, file, line }) => `${tool} ${reason} ${file}:${line}`)
  }
  /** The lines that changed outside the project. */
  const diff = () =>
    git(repository, 'diff', '-U0', '--', '.', ':!callsheet')
      .split('\n')
      .filter((line) => /^[+-](?![+-]{2} )/.test(line))
      .join('\n')
  return { repository, dir, engine, reword, apply, diff, text: (file: string) => read(repository, file) }
}
