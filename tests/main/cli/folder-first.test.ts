import { Command } from 'commander'
import { expect, test } from 'vitest'
import { registerHistory } from '#main/cli/commands/history'
import { registerRun } from '#main/cli/commands/run'
import { withFolderFirst } from '#main/cli/folder-first'
import { tempProject } from '../../support/project'

test.each([
  ['run --case a DIR', 'run DIR --case a'],
  ['run --model a b DIR --json', 'run DIR --model a b --json'],
  ['run --replay DIR', 'run DIR --replay'],
  ['run --case a b', 'run --case a b'],
  ['run --tag DIR', 'run --tag DIR'],
  ['merge 1.json DIR', 'merge 1.json DIR'],
])('%s is read as %s', (typed, read) => {
  const dir = tempProject()
  const words = (line: string) => line.split(' ').map((word) => (word === 'DIR' ? dir : word))
  const program = new Command()
  registerRun(program)
  registerHistory(program)
  expect(withFolderFirst(program, words(typed))).toEqual(words(read))
})
