"""Sets stored trials against each other: the use cases of `compare` and `explain`."""
