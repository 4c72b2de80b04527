tools:
  web_search:
    description: >-
      Searches the web for facts that change or are recent: the latest news and headlines, current prices and exchange
      rates, sports scores, opening hours, timetables, product reviews and software releases. Returns numbered hits,
      each with a link and a snippet. 搜索最新的新闻、价格和比分。
    parameters:
      properties:
        query: { description: "A few keywords, without filler" }
        count: { description: "Number of hits, from 1 to 10. Leave it out unless a number is asked for" }
