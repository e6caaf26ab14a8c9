"""Makes a target of a pasted `curl` command. The command is only ever parsed, and never run."""
