import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { UserError } from '#shared/errors'

/** Undefined where git says no. */
async function git(repository: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string | undefined> {
  try {
    const options = { cwd: repository, env: { ...process.env, ...env }, maxBuffer: Infinity }
    return (await promisify(execFile)('git', args, options)).stdout.trim()
  } catch (error) {
    const { code, stderr = '' } = error as { code?: string | number; stderr?: string }
    if (code === 'ENOENT') throw new UserError('This needs git, which is not on the PATH.')
    if (code === 1 && stderr === '') return undefined
    throw new UserError(`git failed: ${stderr.trim()}`)
  }
}

/** Writes a ref's files into `folder`/tree. It uses an index of its own, so the checkout and its .git stay as they are. */
export async function copyOfRef(repository: string, ref: string, folder: string): Promise<string> {
  const commit = await git(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])
  if (commit === undefined)
    throw new UserError(
      `git knows no commit \`${ref}\` in ${repository}. A shallow clone, as in CI, must fetch it first.`,
    )
  const root = join(folder, 'tree')
  const env = { GIT_INDEX_FILE: join(folder, 'index'), GIT_LFS_SKIP_SMUDGE: '1' }
  const plain = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false', '-c', `core.hooksPath=${folder}`]
  await git(repository, [...plain, 'read-tree', commit], env)
  await git(repository, [...plain, 'checkout-index', '--all', `--prefix=${root}/`], env)
  return root
}

/** True for a file that git leaves out, such as a generated document, which no ref can hold. */
export async function isIgnored(repository: string, path: string): Promise<boolean> {
  return (await git(repository, ['check-ignore', '--quiet', '--', path])) !== undefined
}
