// A stand-in for the three services, on loopback: node stand-in/server.mjs [PORT]
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const TRANSLATIONS_A_MINUTE = 5

const PAGES = [
  ['Sodium batteries reach the grid', 'A 200 MWh plant opened this week to store wind power.'],
  ['Tidal power, ten years on', 'What the first arrays taught their builders.'],
  ['Heat pumps in a cold winter', 'How much power they drew at twenty below.'],
  ['Copper price steadies', 'Demand for power cables holds it up.'],
  ['Louvre opening hours', 'When to come, and which entrance has the shortest queue.'],
].map(([title, snippet], index) => ({ title, snippet, url: `https://pages.example/${index + 1}` }))

const LANGUAGES = ['English', 'Chinese', 'French', 'German', 'Japanese', 'Spanish']
const PHRASES = [
  ['Good morning', '早上好', 'Bonjour', 'Guten Morgen', 'おはよう', 'Buenos días'],
  ['Thank you', '谢谢', 'Merci', 'Danke', 'ありがとう', 'Gracias'],
]

const ARTICLES = new Map([
  ['photosynthesis', 'Plants use light to turn water and carbon dioxide into sugar.'],
  ['silk road', 'A network of trade routes between China and the Mediterranean.'],
  ['ada lovelace', 'An English mathematician who wrote on the Analytical Engine in 1843.'],
  ['长城', '中国古代修筑的防御工程。'],
])

let translatedAt = []

function search(query) {
  const words =
    query
      .get('q')
      ?.toLowerCase()
      .match(/\p{L}{4,}/gu) ?? []
  const hits = PAGES.filter(({ title, snippet }) =>
    words.some((word) => `${title} ${snippet}`.toLowerCase().includes(word)),
  )
  return [200, { results: hits.slice(0, Number(query.get('limit') ?? 10)) }]
}

function translate({ text, to }) {
  translatedAt = translatedAt.filter((time) => Date.now() - time < 60_000)
  if (translatedAt.length >= TRANSLATIONS_A_MINUTE) return [429, { error: 'Too many requests' }]
  translatedAt.push(Date.now())
  const phrase = PHRASES.find((forms) => forms.some((form) => form.toLowerCase() === text.toLowerCase()))
  return [200, { translation: phrase?.[LANGUAGES.indexOf(to)] ?? null }]
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
  const [, service, title = ''] = pathname.split('/')
  if (service === 'search') return search(searchParams)
  if (service === 'translate') return translate(await json(request))
  const summary = service === 'articles' && ARTICLES.get(decodeURIComponent(title).toLowerCase())
  return summary ? [200, { summary }] : [404, { error: 'Not found' }]
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).catch((error) => [400, { error: error.message }])
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
})
server.listen(Number(process.argv[2] ?? 8377), '127.0.0.1', () => {
  console.log(`The stand-in listens on http://127.0.0.1:${server.address().port}`)
})
