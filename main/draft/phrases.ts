// A small model answers in the language of the words that it is steered by, and prefers a choice that is in English.

interface Phrases {
  /** How a request sounds. Each asks for something, or the model writes a reply or a remark. */
  voices: string[]
  /** The voice of a request between two tools. */
  between: string
  nearMisses: string[]
  exampleGist: { goal: string; topic: string }
  /** The words by which an answer shows that it took over the examples' subject. */
  exampleSubject: RegExp
  exampleRequest: string
  /** The second reading's choice where no tool is needed, and what that covers. */
  chat: [label: string, covers: string]
  notSaid: string
}

const ENGLISH: Phrases = {
  voices: [
    'a question that starts with Can you',
    'a short command',
    'a casual question, all lower case',
    'a polite request',
    'a statement of what I want',
    'a very short request',
    'a greeting, then the request',
  ],
  between: 'first say that I need no help with "TOPIC", then ask',
  nearMisses: [
    'A "why" question about TOPIC in general.',
    'I tell a friend my opinion of TOPIC.',
    'I thank someone for their help with TOPIC yesterday.',
    'A question about the early history of TOPIC.',
    'I tell a friend a memory that has to do with TOPIC.',
  ],
  exampleGist: { goal: 'get a ride', topic: 'taxis' },
  exampleSubject: /\b(rides?|taxis?|cabs?)\b/i,
  exampleRequest: 'Get me a private cab to Main Station',
  chat: ['just chat', ' (thanks, an opinion, a memory, general knowledge)'],
  notSaid: 'not said',
}

const CHINESE: Phrases = {
  voices: [
    '以“能不能帮我”开头的提问',
    '简短的命令',
    '口语化的请求，以“我”开头',
    '礼貌的请求',
    '说出我想要什么',
    '非常简短的请求',
    '先问好，再提出请求',
  ],
  between: '先说我不需要“TOPIC”方面的帮助，再提出请求',
  nearMisses: [
    '一个关于TOPIC的“为什么”的常识问题。',
    '一句对TOPIC的个人看法。',
    '一句感谢的话，谢谢对方昨天在TOPIC上帮了忙。',
    '一个关于TOPIC的历史的问题。',
    '一句关于TOPIC的感想。',
  ],
  exampleGist: { goal: '叫一辆车', topic: '打车' },
  exampleSubject: /[叫打]车|辆车/,
  exampleRequest: '帮我叫辆车去 Main Station，不拼车',
  chat: ['只是闲聊', '（道谢、看法、感想、常识）'],
  notSaid: '没有提到',
}

export function isChineseName(language: string): boolean {
  return /^zh\b|chinese|mandarin|中文|汉语/i.test(language)
}

export function namesExampleSubject(text: string): boolean {
  return [ENGLISH, CHINESE].some(({ exampleSubject }) => exampleSubject.test(text))
}

export function phrasesIn(language: string): Phrases {
  return isChineseName(language) ? CHINESE : ENGLISH
}
