"""Ways in for a newcomer: a first config, another tool's config, and a first hold-out."""
