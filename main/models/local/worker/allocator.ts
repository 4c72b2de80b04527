import { constants } from 'node:os'
import { join } from 'node:path'

const { RTLD_NOW, RTLD_DEEPBIND } = constants.dlopen
/** Keeps a library loaded once it is closed. Node has no name for it. */
const RTLD_NODELETE = 0x1000

/**
 * On Linux, Electron replaces `malloc` with one that ends a process for asking over 1 GiB in one piece, as all but the
 * smallest models do. So the library that allocates tensors is loaded ahead of the others, bound to the system's own.
 * On macOS and Windows, llama.cpp does not take its tensors from `malloc`.
 */
export function allowLargeTensors(folder: string): void {
  if (!process.versions.electron || process.platform !== 'linux') return
  // C++ objects are made in one library and freed in another, so all of them must stay with Electron's allocator.
  preload('libstdc++.so.6', RTLD_NOW)
  preload(join(folder, 'libggml-base.so'), RTLD_NOW | RTLD_DEEPBIND)
}

function preload(library: string, flags: number): void {
  try {
    process.dlopen({ exports: {} }, library, flags | RTLD_NODELETE)
  } catch {
    // Node refuses what is no addon, but only after loading it. A library that is missing is reported with the addon.
  }
}
