name: calculator
description: >-
  Does one step of arithmetic on two numbers and returns the result.
  Use it to add, subtract, multiply or divide, and for the difference between two values.
category: math
parameters:
  type: object
  properties:
    a: { type: number, description: The first operand }
    operator:
      type: string
      description: + to add or sum; - to subtract, or for a difference; * to multiply or times; / to divide
      pattern: ^[-+*/]$
      examples: ["+", "-", "*", /]
    b: { type: number, description: The second operand }
  required: [a, operator, b]
code: ./calculator.ts
