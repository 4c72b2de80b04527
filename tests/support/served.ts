import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, type ElectronApplication, type Page } from '@playwright/test'
import { tempDir } from './project'

/** Copies the settings of the open "Serve over MCP" dialog into the official client, which has no PATH to lean on. */
export async function withServedTools(app: ElectronApplication, page: Page, use: (client: Client) => Promise<void>) {
  await page.getByRole('dialog').getByRole('button', { name: 'Copy' }).click()
  await expect(page.getByText('Copied.')).toBeVisible()
  const { mcpServers } = JSON.parse(await app.evaluate(({ clipboard }) => clipboard.readText()))
  const [server] = Object.values<StdioServerParameters>(mcpServers)
  const env = { ...server.env, PATH: '', CALLSHEET_HOME: tempDir() }
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ ...server, env }))
  await use(client).finally(() => client.close())
}
