// promptfoo posts one event to its makers even with telemetry off. This lets it reach the benchmark's endpoint alone.
const { Socket } = require('node:net')

const endpoint = new URL(process.env.BENCH_ENDPOINT)
const { connect } = Socket.prototype

Socket.prototype.connect = function (...args) {
  const [{ host, port }] = args.flat()
  if (host === endpoint.hostname && String(port) === endpoint.port) return connect.apply(this, args)
  this.connecting = true
  process.nextTick(() => this.destroy(new Error('The benchmark allows no other connection.')))
  return this
}
