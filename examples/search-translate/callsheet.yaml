# Three HTTP tools, and an A/B test: does a thorough search description beat a one-line one?
version: 1
name: Research desk
system: You help with research. Use a tool where it knows more than you do. Today is {{now}}.
now: 2026-03-02
