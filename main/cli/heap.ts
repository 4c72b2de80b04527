const LARGE_HEAP_BYTES = 100e6
const CHECK_MS = 50

/** V8 lets the heap grow to four times what is in use, which a large suite or result makes a gigabyte. */
export function limitHeapGrowth(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=20')
}

/** The limit slows a small job: Node drops its compiled code, and V8 collects more often. */
export function limitHeapOnceLarge(): void {
  const timer = setInterval(() => {
    if (process.memoryUsage().heapUsed < LARGE_HEAP_BYTES) return
    clearInterval(timer)
    limitHeapGrowth()
  }, CHECK_MS).unref()
}
