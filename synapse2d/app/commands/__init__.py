"""One module per command, each with an `Options` dataclass, `add_arguments(parser)` and `run(options)`.

The `dest` of each argument is a field of `Options`.
"""
