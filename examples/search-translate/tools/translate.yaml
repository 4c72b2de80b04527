name: translate
description: Translates a text, to say it in English, Chinese, French, German, Japanese or Spanish. 把文字翻译成另一种语言。
category: language
parameters:
  type: object
  properties:
    text: { type: string, description: The text alone }
    target:
      type: string
      description: English 是英文; Chinese 是中文; French 是法语; German 是德语; Japanese 是日语; Spanish 是西班牙语
      enum: [English, Chinese, French, German, Japanese, Spanish]
  required: [text, target]
http:
  method: POST
  url: http://127.0.0.1:8377/translate
  body: { text: "{{args.text}}", to: "{{args.target}}" }
  trim: true
  pick: translation
  errors:
    "429": The translator takes 5 requests a minute. Ask the user to wait a minute.
    empty: The translator does not know that text.
    default: The translator is unavailable ({{status}}).
