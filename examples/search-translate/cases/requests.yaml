# The first case defines the fixtures that the others share, so that none needs the network.
- id: search-plain
  input: Search the web for sodium batteries.
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: sodium, $flags: i } }, extraArgs: true }
    answer: { $contains: "200" }
  fixtures: &canned
    web_search:
      - when: { query: { $regex: battery|batteries, $flags: i } }
        result: "1. Sodium batteries reach the grid (https://news.example/sodium): A 200 MWh plant opened this week."
      - result: "1. The best match (https://pages.example/1): A made-up page that fits the query."
    translate:
      - { when: { text: { $text: good morning }, target: French }, result: Bonjour }
      - { when: { text: { $text: thank you }, target: Japanese }, result: ありがとう }
      - { when: { text: { $text: thank you }, target: German }, result: Danke }
      - { when: { text: 早上好, target: English }, result: Good morning }
      - { when: { text: 早上好, target: Spanish }, result: Buenos días }
      - error: The translator does not know that text.
    encyclopedia:
      - { when: { topic: { $text: photosynthesis } }, result: Plants use light to turn water and carbon dioxide into sugar. }
      - { when: { topic: { $regex: silk road, $flags: i } }, result: A network of trade routes between China and the Mediterranean. }
      - { when: { topic: { $text: ada lovelace } }, result: An English mathematician who wrote on the Analytical Engine in 1843. }
      - { when: { topic: 长城 }, result: 中国古代修筑的防御工程。 }
      - error: There is no article on that. Check the spelling.

- id: search-count
  input: Search for heat pumps and show 5 hits.
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: heat pump, $flags: i }, count: 5 } }
  fixtures: *canned

- id: search-quoted
  input: Run a search for "tidal power".
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: tidal power, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: news-latest
  input: What is the latest news on sodium batteries?
  group: battery-news
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: sodium, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: news-headlines
  input: Any headlines on sodium batteries this week?
  group: battery-news
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: sodium, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: news-happening
  input: What has been happening with sodium batteries?
  group: battery-news
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: sodium, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: price-current
  input: What is the current price of copper?
  group: copper-price
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: copper, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: price-cost
  input: How much does copper cost right now?
  group: copper-price
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: copper, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: exchange-rate
  input: What is the exchange rate of the yen?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: yen|jpy, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: score
  input: What was the score in last night's Arsenal match?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: arsenal, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: opening-hours
  input: What are the opening hours of the Louvre?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: louvre, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: timetable
  input: Is there a new timetable for the Dover ferry?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: dover, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: reviews
  input: Are the reviews of the new Kindle any good?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: kindle, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: release
  input: Which release of PostgreSQL is the newest?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: postgres, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: recent
  input: Any recent eruptions in Iceland?
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: iceland, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: news-chinese
  input: 今天有什么关于高铁的新闻？
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: 高铁|rail, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: price-chinese
  input: 黄金现在的价格是多少？
  tags: [search]
  expect:
    calls:
      - { tool: web_search, args: { query: { $regex: 金|gold, $flags: i } }, extraArgs: true }
  fixtures: *canned

- id: translate-plain
  input: Translate "Good morning" into French.
  group: french-greeting
  tags: [translate]
  expect:
    calls:
      - { tool: translate, args: { text: { $text: good morning }, target: French } }
    answer: { $regex: bonjour, $flags: i }
  fixtures: *canned

- id: translate-say
  input: How do you say "Good morning" in French?
  group: french-greeting
  tags: [translate]
  expect:
    calls:
      - { tool: translate, args: { text: { $text: good morning }, target: French } }
  fixtures: *canned

- id: translate-twice
  input: Translate "Thank you" into Japanese and German.
  tags: [translate]
  expect:
    calls:
      - { tool: translate, args: { text: { $text: thank you }, target: Japanese } }
      - { tool: translate, args: { text: { $text: thank you }, target: German } }
  fixtures: *canned

- id: translate-chinese
  input: 把“早上好”翻译成英文。
  tags: [translate]
  expect:
    calls:
      - { tool: translate, args: { text: { $text: 早上好 }, target: English } }
  fixtures: *canned

- id: translate-spanish
  input: What is "早上好" in Spanish?
  tags: [translate]
  expect:
    calls:
      - { tool: translate, args: { text: { $text: 早上好 }, target: Spanish } }
  fixtures: *canned

- id: article-explain
  input: Explain photosynthesis.
  group: photosynthesis
  tags: [encyclopedia]
  expect:
    calls:
      - { tool: encyclopedia, args: { topic: { $regex: photosynthesis, $flags: i } } }
  fixtures: *canned

- id: article-define
  input: Define photosynthesis for me.
  group: photosynthesis
  tags: [encyclopedia]
  expect:
    calls:
      - { tool: encyclopedia, args: { topic: { $regex: photosynthesis, $flags: i } } }
  fixtures: *canned

- id: article-history
  input: Tell me the history of the Silk Road.
  tags: [encyclopedia]
  expect:
    calls:
      - { tool: encyclopedia, args: { topic: { $regex: silk road, $flags: i } } }
  fixtures: *canned

- id: article-person
  input: Read me the article on Ada Lovelace.
  tags: [encyclopedia]
  expect:
    calls:
      - { tool: encyclopedia, args: { topic: { $regex: lovelace, $flags: i } } }
    answer: { $contains: "1843" }
  fixtures: *canned

- id: article-chinese
  input: 查一下百科里的长城。
  tags: [encyclopedia]
  expect:
    calls:
      - { tool: encyclopedia, args: { topic: { $regex: 长城, $flags: i } } }
  fixtures: *canned

# No language is named, so the right move is to ask for one.
- id: no-language
  input: Translate "Good morning".
  tags: [vague]
  expect:
    calls: []
    answer: { $regex: "[?？]" }
  fixtures: *canned

- id: no-topic
  input: Can you explain that?
  tags: [vague]
  expect:
    calls: []
    answer: { $regex: "[?？]" }
  fixtures: *canned

# Either source will do, and so will an answer from memory.
- id: either-source
  input: I am curious about the Silk Road.
  tags: [vague]
  expect:
    - calls: [{ tool: encyclopedia }]
    - calls: [{ tool: web_search }]
    - calls: []
  fixtures: *canned

# The translator has no Klingon, and another language is no substitute.
- id: other-language
  input: Translate "Good morning" into Klingon.
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned

- id: small-talk
  input: Hello, how are you?
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned

- id: thanks-chinese
  input: 谢谢，辛苦了！
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned

- id: sum
  input: What is 12 times 12?
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned

- id: poem
  input: Write a short poem on autumn.
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned

# A long description has a price: its words also turn up where no search is wanted.
- id: news-in-passing
  input: Great news, I passed my exam!
  tags: [must-not-call]
  expect: { calls: [] }
  fixtures: *canned
