"""People's marks on the judge's verdicts."""
