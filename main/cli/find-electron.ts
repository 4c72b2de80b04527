import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const RELEASES = 'https://github.com/electron/electron/releases/'
/** A blocked network often answers with silence, which the download itself would wait out for minutes. */
const PROBE_MS = 3000

/** The path of Electron's binary, which its package fetches on first use. Undefined where it cannot be had. */
export async function findElectron(): Promise<string | undefined> {
  let packageDir: string
  try {
    packageDir = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return undefined
  }
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const installed = (): string | undefined => {
    const pathFile = join(packageDir, 'path.txt')
    const binary = join(
      override ?? join(packageDir, 'dist'),
      existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron',
    )
    return existsSync(binary) ? binary : undefined
  }
  if (!installed() && !override && (await canReach(new URL(process.env.ELECTRON_MIRROR ?? RELEASES)))) {
    console.log('Fetching Electron, which is needed only once…')
    spawnSync(process.execPath, [join(packageDir, 'install.js')], { stdio: 'ignore' })
  }
  return installed()
}

async function canReach(url: URL): Promise<boolean> {
  const { send } = await import('../system/network')
  const probe = send({ url, method: 'HEAD', headers: {}, signal: AbortSignal.timeout(PROBE_MS), maxBytes: Infinity })
  return probe.then(
    ({ status }) => status < 400,
    () => false,
  )
}
