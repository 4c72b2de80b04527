# Two lookups and a subtraction. One description is vague: find it, reword it, and watch its case pass.
version: 1
name: Weather desk
system: You answer questions about the weather, and do sums with the calculator. Today is {{now}}.
now: 2026-03-02
