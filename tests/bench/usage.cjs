// Loaded into each measured process, to report what it used.
if (require('node:worker_threads').isMainThread && !process.send)
  process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())))
