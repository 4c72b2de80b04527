import { build, type BuildFailure, type Plugin } from 'esbuild'
import { statSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf, UserError } from '#shared/errors'
import { toJson } from '#shared/json-text'

interface CompiledModule {
  code: string
  /** True once the module, or a file that it imports, has been edited. */
  isStale(): boolean
}

/** Packages stay out of the bundle, under their full paths, so that native and self-locating ones keep working. */
const packagesStayInPlace: Plugin = {
  name: 'packages-stay-in-place',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData || kind === 'entry-point' || isBuiltin(path)) return undefined
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: true })
      if (found.errors.length > 0)
        return { errors: [{ text: `Cannot find the package "${path}". Install it in the project's folder` }] }
      if (!/[/\\]node_modules[/\\]/.test(found.path)) return undefined
      return { path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href, external: true }
    })
  },
}

/**
 * Turns a user's TypeScript or JavaScript file into one ES module. Nothing of it runs here. `wrapper` is code to compile
 * in the file's place, which imports it and finds the same packages.
 */
export async function compileModule(projectDir: string, file: string, wrapper?: string): Promise<CompiledModule> {
  const entry = resolve(projectDir, file)
  const url = toJson(pathToFileURL(entry).href)
  try {
    const { outputFiles, metafile } = await build({
      ...(wrapper ? { stdin: { contents: wrapper, resolveDir: dirname(entry) } } : { entryPoints: [entry] }),
      absWorkingDir: projectDir,
      bundle: true,
      write: false,
      metafile: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      conditions: [],
      logLevel: 'silent',
      plugins: [packagesStayInPlace],
      banner: {
        js: `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(${url});`,
      },
      define: {
        'import.meta.url': url,
        'import.meta.dirname': toJson(dirname(entry)),
        'import.meta.filename': toJson(entry),
        __filename: toJson(entry),
        __dirname: toJson(dirname(entry)),
      },
    })
    const stamp = (): string =>
      Object.keys(metafile.inputs)
        .filter((input) => input !== '<stdin>')
        .map((input) => statSync(resolve(projectDir, input), { throwIfNoEntry: false }))
        .map((stats) => `${stats?.mtimeMs}:${stats?.size}`)
        .join()
    const built = stamp()
    return { code: outputFiles[0]!.text, isStale: () => stamp() !== built }
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? []
    const place = first?.location ? `${first.location.file}:${first.location.line}` : file
    throw new UserError(`The tool's code does not compile. ${place}: ${first?.text ?? messageOf(error)}.`)
  }
}
