name: web_search
description: Searches the web.
category: research
parameters:
  type: object
  properties:
    query: { type: string, description: The query }
    count: { type: integer, description: Number of hits, default: 3 }
  required: [query]
http:
  url: http://127.0.0.1:8377/search
  query: { q: "{{args.query}}", limit: "{{args.count}}" }
  trim: true
  clamp: { count: { min: 1, max: 10 } }
  pick: results
  template: "{{index}}. {{title}} ({{url}}): {{snippet}}"
  maxChars: 1500
  cacheSeconds: 300
  errors:
    empty: Nothing was found for "{{args.query}}". Try fewer or other words.
    timeout: The search took too long. Try once more.
    default: Search is unavailable ({{status}}). Tell the user, and do not guess.
