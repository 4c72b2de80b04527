name: subtract
description: Subtracts one number from another and returns the difference. Use it for "minus".
parameters:
  type: object
  properties:
    minuend: { type: number, description: The amount to start with }
    subtrahend: { type: number, description: The amount to take away }
  required: [minuend, subtrahend]
code: ./subtract.ts
