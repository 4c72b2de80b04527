import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { resolve } from 'node:path'
import { normalizePath, type Rolldown } from 'vite'

const ENTRIES = {
  desktop: 'main/desktop/main.ts',
  library: 'main/library/open-project.ts',
  cli: 'main/cli/main.ts',
  'electron-installer': 'main/cli/electron-installer.ts',
  'code-worker': 'main/tools/javascript/worker.ts',
  'model-worker': 'main/models/local/worker/main.ts',
}
const ENTRIES_WITH_ENGINE = { 'library-thread': 'main/library/thread.ts', vitest: 'main/library/to-match-calls.ts' }

/**
 * Left to itself, the bundler cuts the engine into a hundred files, and finding them takes a fifth of a short command's
 * time. So the source that `root` always loads is one file, but for what the entries need before they load it.
 */
function oneFileFrom(name: string, root: string): Rolldown.CodeSplittingGroup {
  let members: Set<string> | undefined
  return {
    debugName: name,
    includeDependenciesRecursively: false,
    name(id, graph) {
      const loadedBy = (files: string[]): Set<string> => {
        const ids = new Set(files.map((file) => normalizePath(resolve(file))))
        for (const next of ids)
          for (const imported of graph.getModuleInfo(next)?.importedIds ?? []) ids.add(normalizePath(imported))
        return ids
      }
      if (!members) {
        members = loadedBy([root])
        for (const early of loadedBy(Object.values(ENTRIES))) members.delete(early)
      }
      return members.has(normalizePath(id)) && !/node_modules|^\0/.test(id) ? name : null
    },
  }
}

// Everything in devDependencies is bundled, which loads several times as fast as the packages' own files.
// The targets are those of the oldest runtimes that are supported: Node 20 and Electron 33.
export default defineConfig({
  main: {
    // Its build for Node reads the environment for every token, and prints the tokens where LOG_TOKENS is set.
    resolve: { alias: { yaml: resolve('node_modules/yaml/browser/index.js') } },
    build: {
      target: 'node20',
      rolldownOptions: {
        input: Object.fromEntries(
          Object.entries({ ...ENTRIES, ...ENTRIES_WITH_ENGINE }).map(([name, file]) => [name, resolve(file)]),
        ),
        external: ['vitest'],
        output: {
          format: 'es',
          chunkFileNames: '[name]-[hash].js',
          comments: { jsdoc: false },
          codeSplitting: {
            groups: [oneFileFrom('engine', 'main/engine/engine.ts'), oneFileFrom('run', 'main/runs/run.ts')],
          },
        },
      },
    },
  },
  preload: {
    build: {
      target: 'node20',
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: resolve('preload/bridge.ts'), output: { format: 'cjs', entryFileNames: 'bridge.cjs' } },
    },
  },
  renderer: {
    root: resolve('renderer'),
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      target: 'chrome130',
      minify: true,
      outDir: resolve('out/renderer'),
      chunkSizeWarningLimit: 8000,
      rolldownOptions: { input: resolve('renderer/index.html') },
    },
  },
})
