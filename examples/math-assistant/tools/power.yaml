name: power
description: Raises a base to a power and returns the result, such as 8 for base 2 and exponent 3.
parameters:
  type: object
  properties:
    base: { type: number, description: The value to raise }
    exponent: { type: number, description: The power to raise it to }
  required: [base, exponent]
code: ./power.ts
