"""The rule, applied to the records of two sides."""
