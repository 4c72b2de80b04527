name: divide
description: Divides one number by another and returns the quotient. Use it to split or share evenly.
parameters:
  type: object
  properties:
    dividend: { type: number, description: The amount to split }
    divisor: { type: number, description: The count of parts; never 0 }
  required: [dividend, divisor]
code: ./divide.ts
