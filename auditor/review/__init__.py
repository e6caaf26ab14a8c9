"""People's marks on answers, and failures that become queries."""
