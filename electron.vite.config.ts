import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { resolve } from 'node:path'
import type { Plugin } from 'vite'

const SANDBOXED = /node_modules[\\/](@langchain|langsmith|zod)[\\/].*\.m?js$/
const OWN_GLOBALS = '\0own-globals'

/**
 * Gives the bundled LangChain and Zod globals of their own, and an empty environment. So a program that imports
 * Callsheet keeps its own, and no inherited variable makes LangChain upload, reroute or print a prompt.
 */
const sandboxLibraries: Plugin = {
  name: 'sandbox-libraries',
  resolveId: (id) => (id === OWN_GLOBALS ? id : undefined),
  load: (id) => (id === OWN_GLOBALS ? 'export const ownGlobals = { env: {} }' : undefined),
  transform(code, id) {
    if (!SANDBOXED.test(id)) return undefined
    const changed = code
      .replace(/\bglobalThis(?=\[|\)?\.(lc_|__zod))|(?<= in )globalThis\b/g, 'ownGlobals')
      .replace(/(?<![\w.])process\.env\b/g, 'ownGlobals.env')
    return changed === code ? undefined : `import { ownGlobals } from ${JSON.stringify(OWN_GLOBALS)};${changed}`
  },
}

// Everything in devDependencies is bundled, which loads several times as fast as the packages' own files.
// The targets are those of the oldest runtimes that are supported: Node 20 and Electron 33.
export default defineConfig({
  main: {
    plugins: [sandboxLibraries],
    build: {
      target: 'node20',
      rolldownOptions: {
        input: {
          desktop: resolve('main/desktop/main.ts'),
          cli: resolve('main/cli/main.ts'),
          'code-worker': resolve('main/tools/javascript/worker.ts'),
        },
        output: { format: 'es', chunkFileNames: '[name]-[hash].js' },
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
