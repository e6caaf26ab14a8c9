"""`auditor bounds`: what learning theory guarantees."""
