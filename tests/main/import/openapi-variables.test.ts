import { expect, test } from 'vitest'
import { secretsNamedIn } from '#shared/format/secret-names'
import { tempProject } from '../../support/project'
import { importInto } from './support'

test('APIs whose titles give one name get different variables, and each keeps its own when imported again', async () => {
  const dir = tempProject({ 'callsheet.yaml': { version: 1 } })
  const variablesOf = async (title: string, path: string, url?: string) => {
    const text = JSON.stringify({
      openapi: '3.0.3',
      info: { title },
      servers: url && [{ url }],
      security: [{ key: [] }],
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      paths: { [path]: { get: {} } },
    })
    return secretsNamedIn((await importInto(dir, { kind: 'text', name: 'api.json', text })).found.tools)
  }
  expect(await variablesOf('订单', '/orders', 'https://a.example')).toEqual(['OPENAPI_KEY'])
  expect(await variablesOf('天气', '/weather', 'https://b.example')).toEqual(['OPENAPI_KEY_2'])
  expect(await variablesOf('订单', '/refunds', 'https://a.example/v2')).toEqual(['OPENAPI_KEY'])
  expect(await variablesOf('库存', '/stock')).toEqual(['OPENAPI_URL', 'OPENAPI_KEY_3'])
  expect(await variablesOf('地图', '/maps')).toEqual(['OPENAPI_URL_2', 'OPENAPI_KEY_4'])
  expect(await variablesOf('库存', '/stock')).toEqual(['OPENAPI_URL', 'OPENAPI_KEY_3'])
})
