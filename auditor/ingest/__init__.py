"""Takes in live traffic, and holds it to contracts."""
