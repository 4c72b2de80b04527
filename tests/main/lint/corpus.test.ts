// The lint over public tools. With LINT_SAMPLE set to a seed, it also prints 100 findings to read.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fixProject, lintProject } from '#main/lint/lint'
import { readServer } from '#main/tools/mcp-client'
import { applyEdits } from '#shared/format/edits'
import { valueAt } from '#shared/json'
import { seededRandom, shuffled } from '#shared/runs/random'
import { schemaProblems } from '#shared/schema/problems'
import { BFCL_SETS, bfclSet, bfclTools } from '../../support/bfcl'
import { ROOT } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { projectOf } from '../../support/lint'
import { lacksBfcl } from '../../support/needs'
import { tempDir, tempProject } from '../../support/project'

async function serverProject(name: string, ...args: string[]) {
  const entry = join(ROOT, 'node_modules/@modelcontextprotocol', name, 'dist/index.js')
  const { tools: listed } = await readServer(openWorkspace(tempProject()), {
    command: process.execPath,
    args: [entry, ...args],
  })
  const tools = listed.map(({ name, description, inputSchema }) => [name, { description, parameters: inputSchema }])
  return projectOf({ tools: Object.fromEntries(tools) })
}

const servers = () => Promise.all([serverProject('server-everything'), serverProject('server-filesystem', tempDir())])

function bfclProjects() {
  return BFCL_SETS.map(bfclSet).map(({ tools, cases }) => projectOf({ tools, cases }))
}

test('two real MCP servers get advice and no error', async () => {
  const [everything, filesystem] = (await servers()).map((project) => lintProject(project))
  expect([...everything, ...filesystem].filter(({ severity }) => severity === 'error')).toEqual([])
  expect(everything).toContainEqual(expect.objectContaining({ rule: 'no-when-to-use', tool: 'echo' }))
  expect(filesystem).toContainEqual(expect.objectContaining({ rule: 'undescribed-parameter', tool: 'write_file' }))
  // Its description says what it does, when to use it and what it is limited to.
  const ofReader = filesystem.filter(({ tool, path }) => tool === 'read_text_file' && path[0] === 'description')
  expect(ofReader.map(({ rule }) => rule).filter((rule) => rule !== 'no-example')).toEqual([])
})

test.skipIf(lacksBfcl())(
  'on BFCL’s tools every range is inside its text, and the fixes mend what they claim to',
  () => {
    const project = projectOf({ tools: bfclTools(), settings: { lint: { providers: ['openai', 'ollama', 'gemini'] } } })
    const findings = lintProject(project)
    const ranged = findings.filter(({ range }) => range)
    expect(ranged.length).toBeGreaterThan(20)
    for (const { tool, path, range } of ranged) expect(valueAt(project.tools[tool], path).slice(...range)).not.toBe('')

    const { edits, fixed } = fixProject(project)
    expect(fixed).toBeGreaterThan(50)
    const mended = applyEdits(project, edits)
    const left = lintProject(mended)
    const listed = new Set(
      findings.filter(({ fix }) => fix).map(({ tool, path, message }) => `${tool} ${path} ${message}`),
    )
    expect(left.filter(({ tool, path, message }) => listed.has(`${tool} ${path} ${message}`))).toEqual([])
    const errors = (all) => new Set(all.filter(({ severity }) => severity === 'error').map(({ tool }) => tool))
    expect([...errors(left)].filter((tool) => !errors(findings).has(tool))).toEqual([])
    expect(edits.flatMap(({ after }) => schemaProblems(after.parameters))).toEqual([])
  },
)

test.runIf(process.env.LINT_SAMPLE)('prints a sample, taking each rule of each source in turn', async () => {
  const random = seededRandom(process.env.LINT_SAMPLE)
  const strata = new Map()
  const seen = new Set()
  for (const [source, projects] of Object.entries({ bfcl: bfclProjects(), mcp: await servers() })) {
    for (const project of projects) {
      // These say only that the corpus comes without a suite.
      for (const finding of lintProject(project).filter(({ rule }) => !/untested|negative/.test(rule))) {
        // Many of BFCL’s tools recur in several sets.
        const identity = JSON.stringify([finding.message, project.tools[finding.tool]?.description])
        if (seen.has(identity) || !seen.add(identity)) continue
        const key = `${source} ${finding.rule}`
        strata.set(key, strata.get(key) ?? [])
        strata.get(key).push({ project, finding })
      }
    }
  }
  const piles = [...strata.values()].map((pile) => shuffled(pile, random))
  const sample = Array.from({ length: 100 }, (_, round) => piles.flatMap((pile) => pile[round] ?? [])).flat()
  const lines = sample.slice(0, 100).map(({ project, finding: { rule, tool, path, message } }, index) => {
    const { description, parameters } = project.tools[tool] ?? {}
    const near =
      path[0] === 'parameters'
        ? valueAt(project.tools[tool], path.slice(0, 3))
        : rule === 'no-example' && parameters.properties
    return `${index + 1}. ${rule} ${tool ?? ''}: ${message}\n   ${description ?? ''} ${near ? JSON.stringify(near) : ''}`
  })
  console.log([...[...strata].map(([key, pile]) => `${key}: ${pile.length}`), ...lines].join('\n'))
  expect(lines).toHaveLength(100)
})
