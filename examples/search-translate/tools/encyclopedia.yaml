name: encyclopedia
description: Reads the encyclopedia article on a topic, to explain or define it, or give its history. 查询百科词条。
category: research
parameters:
  type: object
  properties:
    topic:
      type: string
      description: The article's title
      examples: [Photosynthesis, Silk Road, Ada Lovelace, 长城]
  required: [topic]
http:
  url: http://127.0.0.1:8377/articles/{{args.topic}}
  trim: true
  pick: summary
  maxChars: 600
  cacheSeconds: 3600
  errors:
    "404": There is no article on "{{args.topic}}". Check the spelling.
    default: The encyclopedia is unavailable ({{status}}).
