// llama.cpp as the `@node-llama-cpp` packages bind it. Their wrapper, `node-llama-cpp`, is not used: it installs 600 MB of
// CUDA and a compiler's tools. The binding is no public API, so package.json pins the packages to one version.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { messageOf } from '#shared/errors'
import { folderOf } from '../builds'
import type { Build } from '../messages'
import { allowLargeTensors } from './allocator'

export interface Model {
  init(): Promise<boolean>
  tokenize(text: string, readsSpecialTokens: boolean): Uint32Array
  getTokenString(token: number): string
  getTokenAttributes(token: number): number
  getTrainContextSize(): number
  isEogToken(token: number): boolean
  shouldPrependBosToken(): boolean
  tokenBos(): number
  tokenEos(): number
}

export interface Context {
  init(): Promise<boolean>
  initBatch(size: number): void
  addToBatch(sequence: 0, position: number, tokens: Uint32Array, scored: Uint32Array): Uint32Array
  decodeBatch(): Promise<void>
  sampleToken(placeInBatch: number, sampler: Sampler): Promise<number>
  removeTokenCellsFromSequence(sequence: 0, from: number, to: -1): boolean
  saveSequenceStateToFile(path: string, sequence: 0, tokens: Uint32Array): Promise<number>
  loadSequenceStateFromFile(path: string, sequence: 0, mostTokens: number): Promise<Uint32Array>
  setThreads(threads: number): void
}

export interface Sampler {
  applyConfig(config: object): void
  dispose(): void
}

export interface Template {
  render(variables: object): string
}

export interface Addon {
  AddonModel: new (path: string, options: object) => Model
  AddonContext: new (model: Model, options: object) => Context
  AddonSampler: new (model: Model) => Sampler
  AddonGrammar: new (rules: string) => object
  AddonGrammarEvaluationState: new (model: Model, grammar: object) => object
  AddonJinjaRenderer: new (template: string) => Template
  init(): Promise<void>
  loadBackends(folder?: string): void
  ensureGpuDeviceIsSupported(): void
  getGpuType(): string | false | undefined
  getGpuDeviceInfo(): { deviceNames: string[] }
  getMathCores(): number
  setLogger(log: (level: number, text: string) => void): void
  setLoggerLogLevel(level: number): void
}

const ERRORS_ONLY = 2

export async function loadAddon(build: Build, logError: (text: string) => void): Promise<Addon> {
  const folder = folderOf(build)!
  allowLargeTensors(folder)
  const addon = requireAddon(folder)
  addon.setLoggerLogLevel(ERRORS_ONLY)
  addon.setLogger((_level, text) => logError(text))
  addon.loadBackends()
  // Some builds have their backends linked in, and the others as libraries beside them.
  const linked = addon.getGpuType()
  if (linked === undefined || (build.usesGpu && !linked)) addon.loadBackends(folder)
  if (build.usesGpu) {
    addon.ensureGpuDeviceIsSupported()
    if (addon.getGpuDeviceInfo().deviceNames.length === 0) throw new Error('There is no graphics card.')
  }
  await addon.init()
  return addon
}

function requireAddon(folder: string): Addon {
  try {
    return createRequire(import.meta.url)(join(folder, 'llama-addon.node')) as Addon
  } catch (error) {
    throw new Error(`The prebuilt llama.cpp does not run on this system: ${messageOf(error)}`, { cause: error })
  }
}
