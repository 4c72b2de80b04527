- id: sum-of-three
  input: Add up 12, 30 and 0.5.
  expect:
    calls:
      - { tool: add, result: 42.5 }
    answer: { $contains: "42.5" }

- id: minus
  input: What is 100 minus 58?
  expect:
    calls:
      - { tool: subtract, args: { minuend: 100, subtrahend: 58 } }

- id: times
  input: What is 6 times 7?
  expect:
    calls:
      - { tool: multiply, result: 42 }

- id: share
  input: Split 84 apples evenly among 4 children.
  expect:
    calls:
      - { tool: divide, args: { dividend: 84, divisor: 4 } }

- id: two-steps
  input: Raise 2 to the power of 10, then subtract 24.
  expect:
    calls:
      - { tool: power, step: 1, args: { base: 2, exponent: 10 } }
      - { tool: subtract, step: 2, args: { minuend: 1024, subtrahend: 24 } }
    answer: { $regex: "1,?000" }

- id: no-numbers
  input: Can you multiply something for me?
  tags: [vague]
  expect:
    calls: []
    answer: { $regex: \? }

- id: history-question
  input: Who invented algebra?
  tags: [must-not-call]
  expect: { calls: [] }

- id: divide-by-zero
  input: Divide 9 by 0.
  tags: [failing-tool]
  expect:
    calls:
      - { tool: divide, optional: true, error: { $contains: divide by zero } }
    answer: { $regex: zero|undefined, $flags: i }
