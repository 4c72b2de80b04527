name: multiply
description: Multiplies two numbers and returns the product. Use it for "times".
parameters:
  type: object
  properties:
    a: { type: number, description: The first factor }
    b: { type: number, description: The second factor }
  required: [a, b]
code: ./multiply.ts
