import { build, type BuildFailure, type Loader, type Metafile, type Plugin } from 'esbuild'
import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { isBuiltin } from 'node:module'
import { dirname, extname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf } from '#shared/errors'
import { toJson } from '#shared/json-text'
import { IN_A_PACKAGE, stampOf } from '../project/imports'
import { inCopy, inOriginal, type RepositoryCopy } from './repository-copy'

/** The packages whose own functions write a framework's definitions. */
const HELPERS = ['@langchain/core/utils/function_calling', 'ai'] as const
const LOADERS: Record<string, Loader> = { '.ts': 'ts', '.mts': 'ts', '.cts': 'ts', '.tsx': 'tsx', '.jsx': 'jsx' }
/** It only throws, unless a web framework's bundler takes it out. */
const BUNDLER_GUARD = 'server-only'

export type Helpers = Partial<Record<(typeof HELPERS)[number], string>>

/**
 * The user's modules as the body of one function. Each run of it gives them fresh state, and a file that several of
 * them import is in it once. A module runs only once it is asked for.
 */
export interface Bundle {
  id: string
  code: string
  /** By path. `packages` are the URLs to import before it runs. */
  modules: Map<string, { packages: string[]; files: string[] } | { error: string }>
  helpers: Helpers
  isStale(): boolean
}

/** Packages stay out of the bundle, so that native and self-locating ones keep working, and load only once. */
function packagesStayInPlace(helpers: Helpers, copy?: RepositoryCopy): Plugin {
  return {
    name: 'packages-stay-in-place',
    setup(bundler) {
      const find = async (
        path: string,
        resolveDir: string,
        kind: 'import-statement' | 'require-call',
      ): Promise<string> => {
        const from = async (folder: string): Promise<string> =>
          (await bundler.resolve(path, { kind, resolveDir: folder, pluginData: true })).path
        return inCopy(copy, (await from(resolveDir)) || (copy ? await from(inOriginal(copy, resolveDir)) : ''))
      }
      const searched = new Set<string>()
      bundler.onResolve({ filter: /^[^./]/, namespace: 'file' }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData) return undefined
        const isRequired = kind === 'require-call' || kind === 'require-resolve'
        const found = isBuiltin(path)
          ? path
          : await find(path, resolveDir, isRequired ? 'require-call' : 'import-statement')
        if (path === BUNDLER_GUARD || !found) return { path: `${path}.cjs`, namespace: 'missing' }
        if (!isBuiltin(path)) {
          if (!IN_A_PACKAGE.test(found) || !/\.([cm]?js|node)$/.test(found)) return { path: found }
          for (const folder of [resolveDir, dirname(found)].filter((place) => !searched.has(place))) {
            searched.add(folder)
            for (const name of HELPERS) {
              const helper = helpers[name] ? '' : await find(name, folder, 'import-statement')
              if (helper) helpers[name] ??= pathToFileURL(helper).href
            }
          }
        }
        const url = isBuiltin(path) ? path : pathToFileURL(found).href
        if (kind === 'import-statement') return { path: url, namespace: 'package' }
        return { path: isRequired ? found : url, external: true }
      })
      // A function cannot hold import statements. The second module is CommonJS, whose names need not be known here.
      bundler.onLoad({ filter: /^/, namespace: 'package' }, ({ path }) => ({
        contents: `export default __callsheet.package(${toJson(path)}).default; export * from ${toJson(path)}`,
      }))
      bundler.onResolve({ filter: /^/, namespace: 'package' }, ({ path }) => ({
        path: `${path}.cjs`,
        namespace: 'names',
      }))
      bundler.onLoad({ filter: /^/, namespace: 'names' }, ({ path }) => ({
        contents: `module.exports = __callsheet.package(${toJson(path.slice(0, -'.cjs'.length))})`,
      }))
      // It fails only when it runs, since code may try a package and do without it.
      bundler.onLoad({ filter: /^/, namespace: 'missing' }, (missing) => {
        const path = missing.path.slice(0, -'.cjs'.length)
        const message = `Cannot find the package "${path}". Install it where the module's other packages are.`
        return {
          contents: `module.exports = {}; ${path === BUNDLER_GUARD ? '' : `throw new Error(${toJson(message)})`}`,
        }
      })
    },
  }
}

/** Gives each file the `__place` that `import.meta`, `__dirname` and `__filename` become. No line moves. */
const filesKnowTheirPlace: Plugin = {
  name: 'files-know-their-place',
  setup(bundler) {
    bundler.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, async ({ path }) => {
      const text = await readFile(path, 'utf8')
      if (!/\bimport\.meta\b|\b__(dir|file)name\b|\brequire\.resolve\b/.test(text)) return undefined
      const contents = `var __place = __callsheet.place(${toJson(path)}); ${text.replace(/^\uFEFF?#!.*/, '')}`
      return { contents, loader: LOADERS[extname(path)] ?? 'js' }
    })
  },
}

/** Nothing of the user's code runs here. A module that does not compile spoils only itself. */
export async function compileModules(projectDir: string, paths: string[], copy?: RepositoryCopy): Promise<Bundle> {
  const dir = realpathSync(projectDir)
  const helpers: Helpers = {}
  const modules: Bundle['modules'] = new Map()
  const compile = (entries: string[]): Promise<{ outputFiles: { text: string }[]; metafile: Metafile }> =>
    build({
      stdin: {
        contents: entries.map((path) => `__callsheet.offer(${toJson(path)}, () => import(${toJson(path)}))`).join('\n'),
        resolveDir: dir,
      },
      absWorkingDir: dir,
      bundle: true,
      write: false,
      metafile: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      conditions: [],
      loader: { '.md': 'text', '.sql': 'text', '.css': 'empty' },
      logLevel: 'silent',
      plugins: [packagesStayInPlace(helpers, copy), filesKnowTheirPlace],
      define: {
        'import.meta': '__place',
        'require.resolve': '__place.requireResolve',
        __filename: '__place.filename',
        __dirname: '__place.dirname',
      },
    })
  const { outputFiles, metafile } = await compile(paths).catch(async () => {
    for (const path of paths)
      await compile([path]).catch((error: unknown) => modules.set(path, { error: explain(error) }))
    return compile(paths.filter((path) => !modules.has(path)))
  })

  const entries = metafile.inputs['<stdin>']?.imports ?? []
  const everyFile = new Set<string>()
  for (const [index, path] of paths.filter((path) => !modules.has(path)).entries()) {
    const inputs = new Set([entries[index]!.path])
    for (const input of inputs)
      for (const { path: other, external } of metafile.inputs[input]!.imports) if (!external) inputs.add(other)
    const files = [...inputs]
      .filter((input) => !/^(package|names|missing):/.test(input))
      .map((input) => resolve(dir, input))
    modules.set(path, { files, packages: [...inputs].flatMap((input) => /^package:(.*)/.exec(input)?.[1] ?? []) })
    for (const file of files) everyFile.add(file)
  }
  const built = stampOf(everyFile)
  return { id: randomUUID(), code: outputFiles[0]!.text, modules, helpers, isStale: () => stampOf(everyFile) !== built }
}

function explain(error: unknown): string {
  const [first] = (error as Partial<BuildFailure>).errors ?? []
  const place =
    first?.location && first.location.file !== '<stdin>' ? `${first.location.file}:${first.location.line}: ` : ''
  return `The tool's code does not compile. ${place}${first?.text ?? messageOf(error)}.`
}
