import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sentencesOf, withoutSentences } from '#shared/language/sentences'

test.each([
  ['Gets the weather. Not for forecasts!', ['Gets the weather.', 'Not for forecasts!']],
  ['A city, e.g. Paris. Pi is 3.14. Done', ['A city, e.g. Paris.', 'Pi is 3.14.', 'Done']],
  ['Reads a.txt, b.txt etc. from disk. path is relative.', ['Reads a.txt, b.txt etc. from disk.', 'path is relative.']],
  ['Cats, dogs, etc. Use it often.', ['Cats, dogs, etc.', 'Use it often.']],
  ['Waits 500 ms. Ask Dr. Who or John F. Kennedy.', ['Waits 500 ms.', 'Ask Dr. Who or John F. Kennedy.']],
  [
    'Use for "Is it hot? Or cold?" and `a. B`. Say "no." Then stop.',
    ['Use for "Is it hot? Or cold?" and `a. B`.', 'Say "no."', 'Then stop.'],
  ],
  [
    '查询天气。例如“北京热吗？”这类问题！圆周率是3.14。',
    ['查询天气。', '例如“北京热吗？”这类问题！', '圆周率是3.14。'],
  ],
  [
    'Use when:\n- it rains\n- it snows. Or hails\n1. First\n2、其次',
    ['Use when:', '- it rains', '- it snows.', 'Or hails', '1. First', '2、其次'],
  ],
  [
    'Finds a file in the\nWorkspace and\r\nreads it.\n\nArgs\npath: where',
    ['Finds a file in the\nWorkspace and\r\nreads it.', 'Args', 'path: where'],
  ],
  [' \n', []],
])('splits %j', (text, expected) => {
  expect(sentencesOf(text).map((sentence) => sentence.text)).toEqual(expected)
})

test('the ranges are in order and cover all but white space', () => {
  const piece = fc.constantFrom(
    'a',
    'B',
    '. ',
    '。',
    '\n',
    '\r\n',
    '- ',
    '"',
    'e.g. ',
    '3.14',
    '天',
    '😀',
    ' ',
    '?',
    ',',
  )
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), (text) => {
      const sentences = sentencesOf(text)
      for (const sentence of sentences) expect(text.slice(...sentence.range)).toBe(sentence.text)
      expect(
        sentences
          .map((sentence) => sentence.text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''))
    }),
  )
})

test.each([
  ['One. Two. Three.', [1], 'One. Three.'],
  ['One. Two. Three.', [0, 2], 'Two.'],
  ['一。二。三。', [1], '一。三。'],
  ['Use:\n- a\n- b\n\nEnd.', [2], 'Use:\n- a\n\nEnd.'],
  ['Use:\n- First. Second.', [1], 'Use:\n- Second.'],
])('removes from %j the sentences %j', (text, indexes, expected) => {
  expect(
    withoutSentences(
      text,
      indexes.map((index) => sentencesOf(text)[index]!.range),
    ),
  ).toBe(expected)
})
