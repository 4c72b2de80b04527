# These cases run the real http bodies. Start server.mjs, copy this file into cases/, and run the tag `live`.
- id: live-search
  input: Search the web for sodium batteries.
  tags: [live]
  expect:
    calls:
      - { tool: web_search, result: { $contains: "1. Sodium batteries reach the grid" } }

- id: live-default-count
  call: { tool: web_search, args: { query: power } }
  tags: [live]
  expect:
    result: { $allOf: [{ $contains: "3. " }, { $not: { $contains: "4. " } }] }

- id: live-nothing-found
  call: { tool: web_search, args: { query: " zxqv " } }
  tags: [live]
  expect:
    error: { $contains: Nothing was found for "zxqv" }

- id: live-translate
  input: Translate "Good morning" into French.
  tags: [live]
  expect:
    calls:
      - { tool: translate, result: Bonjour }

- id: live-article
  input: Tell me the history of the Silk Road.
  tags: [live]
  expect:
    calls:
      - { tool: encyclopedia, result: { $contains: trade routes } }

- id: live-no-article
  call: { tool: encyclopedia, args: { topic: Glorbnax } }
  tags: [live]
  expect:
    error: { $contains: no article }
