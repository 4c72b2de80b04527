import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli } from '../../support/cli'
import { tempProject } from '../../support/project'
import { openAsWindow } from '../../support/window'

const BROKEN = 'description: [never closed'
const projectWith = (file: string) =>
  tempProject({ 'tools/search.yaml': { description: 'Searches.' }, 'variants/brief.yaml': {}, [file]: BROKEN })

test.each(['tools/other.yaml', 'variants/brief.yaml'])(
  'with a mistake in %s, the window neither exports nor gives settings that would not start',
  async (file) => {
    const dir = projectWith(file)
    const { ask } = await openAsWindow(dir)
    const refusal = `The project has 1 mistake.\n${file}:1`
    const options = { format: 'ts', variant: 'brief' }
    await expect(ask('export.save', { options, out: 'out' })).rejects.toThrow(refusal)
    expect(existsSync(join(dir, 'out'))).toBe(false)
    await expect(ask('export.serverLaunch', { variant: 'brief' })).rejects.toThrow(refusal)
    expect(await cli(['mcp', dir, '--variant=brief'])).toMatchObject({ code: 2, stderr: expect.stringContaining(file) })
  },
)

test.each(['cases/main.yaml', 'variants/other.yaml'])('a mistake in %s stops neither', async (file) => {
  const { ask } = await openAsWindow(projectWith(file))
  const options = { format: 'ts', variant: 'brief' }
  expect(await ask('export.save', { options, out: 'out' })).toMatchObject({ isSaved: true })
  expect((await ask('export.serverLaunch', { variant: 'brief' })).args).toContain('--variant=brief')
})
