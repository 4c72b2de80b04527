// The vocabulary takes about a second to load, which neither the page nor the engine can spare.
import type { Tool } from '#shared/format/tool'
import { estimateTools } from '#shared/lint/tokens'

self.onmessage = async ({ data }: MessageEvent<Record<string, Tool>>) => self.postMessage(await estimateTools(data))
