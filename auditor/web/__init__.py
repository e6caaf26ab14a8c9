"""The pages: who may see them, what they read, and how they are drawn."""
