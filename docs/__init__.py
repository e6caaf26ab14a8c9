"""The manual, and in `generate` the code that writes its reference."""
