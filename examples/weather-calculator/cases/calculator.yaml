- id: multiply
  input: Multiply 12 by 7.
  expect:
    calls:
      - { tool: calculator, args: { a: 12, operator: "*", b: 7 }, result: 84 }

- id: divide-by-zero
  input: Divide 5 by 0.
  tags: [failing-tool]
  expect:
    calls:
      - { tool: calculator, optional: true, error: { $contains: divide by zero } }
    answer: { $regex: zero|undefined, $flags: i }

# The tool alone, with no model: the pattern refuses anything but the four operators.
- id: bad-operator
  call: { tool: calculator, args: { a: 2, operator: ^, b: 8 } }
  expect: { error: { $contains: operator } }
