"""`@vga.fast`: a port's loops at compiled speed, with Python's answers.

A *routine* is a decorated function, or a *helper* that one calls. It is compiled to machine code that works on the
program's own objects, so no table is copied. Each operation in it, such as one `+` or one call, is an *op*. An op has
*quick ways* for the common cases: ints that fit 64 bits, floats, lists, arrays, segments.

In any other case, an overflow or an error included, the op *escapes*: it calls a *thunk*, a one-line Python function
that does that very operation and bears the routine's file, name and line. So Python decides whatever is in doubt, and
tracebacks, blame and findings name the right line.

Two rules keep the answer Python's. References are owned and dropped just as on Python's own stack (`builder`, and
`runtime.lifetimes`). And a cache owns nothing, and lasts only for an *epoch*, which ends wherever any Python code may
have run (`runtime.escapes.leave_python`).

- `decorator` wraps the function. At its first call, `preparing` has `routine` compile it from its `source`, by way of
  `statements` and `expressions`.
- `operators` and `short_cuts` put the quickest ways in line.
- `runtime` has the quick ways that are too long to inline, which numba compiles once for each install.
- `probes` makes code that notes which of its lines run, plain or compiled.
- `linker` runs a compiled routine, and answers what the runtime asks about the objects that it meets.
"""

THUNK_MARK = "<@vga.fast>"  # the qualified name of every thunk's code
