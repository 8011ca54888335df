"""Whether two programs show the same pictures in the same order. docs/comparing.md gives the rule in users' words.

`recording/` runs one program, and writes down what it draws and where it waits. `judging/` reads two such records, and
knows nothing of machines. `lockstep` decides which side runs next, and gives both their input.
"""
