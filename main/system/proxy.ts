import { UserError } from '#shared/errors'

const THIS_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])$/

/** What a child process needs to get through a company's proxy. */
export const PROXY_VARIABLES = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose. A server on this machine never has one. */
export function proxyFor(url: URL, env = process.env): URL | undefined {
  const variable = (name: string): string => env[name.toLowerCase()] || env[name] || ''
  const proxy = (url.protocol === 'https:' && variable('HTTPS_PROXY')) || variable('HTTP_PROXY')
  const exemptions = variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
  if (!proxy || THIS_MACHINE.test(url.hostname) || exemptions.some((entry) => covers(entry, url))) return undefined
  const address = proxy.includes('://') ? proxy : `http://${proxy}`
  // The address is not quoted, since it may hold a password.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new UserError('The proxy in HTTPS_PROXY or HTTP_PROXY must be an http:// or https:// address.')
  return new URL(address)
}

/** A name covers its subdomains, as it does in curl. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const name = entry.replace(/^\*?\./, '')
  const hosts = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`]
  return entry === '*' || hosts.some((host) => host === name || host.endsWith(`.${name}`))
}
