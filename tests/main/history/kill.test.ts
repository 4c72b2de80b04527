import { build } from 'esbuild'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { History } from '#main/history/history'
import { ProjectFolder } from '#main/project/folder'
import { seededRandom } from '#shared/runs/random'
import { cli, ROOT, spawnCli } from '../../support/cli'
import { askedIn, numberedCases, weatherProject, weatherReply } from '../../support/history'
import { read, tempDir, tempProject } from '../../support/project'

const KILLS = { runs: 20, saves: 80 }
const SLOW = 300_000

test(
  `a run killed ${KILLS.runs} times keeps every reported trial, and resumes with none lost or doubled`,
  { timeout: SLOW },
  async () => {
    const random = seededRandom('runs')
    const cases = numberedCases(340, 'bad')
    let countdown = 0
    let kill = () => {}
    const { dir, server } = await weatherProject(
      cases,
      (request) => {
        if (--countdown === 0) setTimeout(kill, random() * 8)
        // A kill that comes late on a busy machine must still find the run unfinished.
        return countdown < -8 ? undefined : weatherReply(request)
      },
      { defaults: { firstTurn: true, concurrency: 4 } },
    )
    const stored = new Set<string>()
    for (let round = 0; round < KILLS.runs; round++) {
      server.requests.length = 0
      countdown = 1 + Math.floor(random() * 8)
      const child = spawnCli(['run', dir, ...(round > 0 ? ['--resume'] : [])])
      kill = () => child.kill('SIGKILL')
      const [stdout, [, signal]] = await Promise.all([text(child.stdout), once(child, 'close')])
      expect(signal).toBe('SIGKILL')
      expect(server.requests.map(askedIn).filter((id) => stored.has(id))).toEqual([])

      const history = new History(dir)
      const kept = Array.from(history.trials(1), (trial) => trial.case)
      const reported = Array.from(stdout.matchAll(/^✗ (\S+) {2}/gm), ([, id]) => id!)
      expect([...stored, ...reported].filter((id) => !kept.includes(id))).toEqual([])
      expect(history.runs()).toMatchObject([{ status: 'interrupted', summary: { trials: kept.length } }])
      history.close()
      for (const id of kept) stored.add(id)
    }
    expect(stored.size).toBeGreaterThan(KILLS.runs)

    countdown = Infinity
    const finished = (await cli(['run', dir, '--resume', '--json'])).json()
    expect(finished).toMatchObject({ run: 1, status: 'finished', summary: { trials: cases.length } })
    expect(finished.trials.map((trial) => trial.case).sort()).toEqual(cases.map(({ id }) => id).sort())
  },
)

const SAVER = `
  import { ProjectFolder } from '#main/project/folder'
  import { ProjectWriter } from '#main/project/writer'
  import { caseEdit, settingsEdit, toolEdit } from '#shared/format/edits'
  const folder = new ProjectFolder(process.argv[2])
  const writer = new ProjectWriter(folder)
  for (let number = Number(process.argv[3]); ; number++) {
    const { project } = folder
    const text = number + ':' + '长'.repeat(4000) + ':' + number
    writer.save([
      toolEdit(project, 'tool', { description: text }),
      caseEdit(project, 'case', { id: 'case', input: text }),
      settingsEdit(project, { version: 1, system: text }),
    ])
    require('node:fs').writeSync(1, number + '\\n')
  }`

test(
  `saves killed ${KILLS.saves} times leave every file whole, and keep every save that was reported`,
  { timeout: SLOW },
  async () => {
    const saver = join(tempDir(), 'saver.cjs')
    await build({
      stdin: { contents: SAVER, resolveDir: ROOT },
      bundle: true,
      platform: 'node',
      minify: true,
      // The writer's lock loads SQLite from the checkout's packages.
      define: { 'import.meta.url': JSON.stringify(import.meta.url) },
      outfile: saver,
    })
    const dir = tempProject({
      'tools/tool.yaml': '# Kept.\ndescription: none\n',
      'cases/all.yaml': [{ id: 'case', input: 'none' }],
    })
    const random = seededRandom('saves')
    for (let round = 0; round < KILLS.saves; round++) {
      const child = spawn(process.execPath, [saver, dir, String(round * 1e6)])
      let output = ''
      await once(
        child.stdout.on('data', (chunk) => (output += chunk)),
        'data',
      )
      await sleep(random() * 25)
      child.kill('SIGKILL')
      expect((await once(child, 'close'))[1]).toBe('SIGKILL')

      const { problems, tools, suites, settings } = new ProjectFolder(dir).project
      expect(problems).toEqual([])
      expect(read(dir, 'tools/tool.yaml')).toMatch(/^# Kept\./)
      for (const saved of [tools.tool!.description, suites.all![0]!.input, settings.system]) {
        const number = /^(\d+):长{4000}:\1$/.exec(saved!)?.[1]
        expect(Number(number)).toBeGreaterThanOrEqual(Number(output.trimEnd().split('\n').at(-1)))
      }
    }
  },
)
