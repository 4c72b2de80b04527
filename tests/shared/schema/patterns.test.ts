import { expect, test } from 'vitest'
import { compilePattern, patternProblem } from '#shared/schema/patterns'

const raw = String.raw

test.each([
  [raw`^\d{3}\-\d{4}$`, '555-1234', '555_1234'],
  [raw`^[\w\-\.\_]+\@\#\ \'\"\:\，$`, `a-b@# '":，`, 'a'],
  [raw`^[\w-.]+$`, 'a-b.c', 'a b'],
  [raw`^(?P<q>['"]).*(?P=q)$`, '"a"', `"a'`],
  [raw`\Aab\Z`, 'ab', 'ab\n'],
  ['(?i)^[a-f]x$', 'CX', 'gx'],
  ['^(?i:a)b$', 'Ab', 'AB'],
  ['(?i)^(a)(?-i:b)[^c]$', 'Abd', 'AbC'],
  ['(?s)^a.b$', 'a\nb', 'ab'],
  ['(?m)^b$', 'a\nb\nc', 'ab'],
  ['(?x) ^ a \\  b # one\n [ ]c $', 'a b c', 'abc'],
  ['^a{,2}$', 'aa', 'aaa'],
  ['^{a}]{$', '{a}]{', 'a'],
  ['^[]a]+$', 'a]', 'b'],
  ['^a++(?>b)(?#why)$', 'aab', 'a+b'],
  [raw`^[\U0001F600-\U0001F64F]\-\p{L}$`, '😀-é', 'a-é'],
])('%s', (pattern, holding, failing) => {
  expect([holding, failing].map((text) => compilePattern(pattern).test(text))).toEqual([true, false])
})

test.each(['(', '[a', 'a**', '[z-a]', raw`\q`, 'a)'])('%s is still broken, and quoted as written', (pattern) => {
  expect(patternProblem(pattern)).toContain(pattern)
})
