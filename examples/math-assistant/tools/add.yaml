name: add
description: Adds up all the numbers in a text and returns their sum. Use it for "plus" and for totals.
parameters:
  type: object
  properties:
    input: { type: string, description: 'Free text that holds the numbers, such as "12, 30 and 0.5"' }
  required: [input]
code: ./add.ts
