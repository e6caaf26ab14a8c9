"""`auditor bits`: how much a learner learns, as the prequential code length of labels."""
