"""The floor under the definitions: kinds of number, input checks, names and blocks of rows.

A definition wraps each input in an `arguments.Argument` and hands its formula to `blocks.evaluate`.
The formula then sees checked arrays of one kind, float64 or SymPy objects, with one case to a row.
"""
