"""Who wrote each byte: the tracer, its tags, and the places in a program that they name."""
