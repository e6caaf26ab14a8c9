# One service that learns nothing, and one that is given the right answer to all that it is asked.
audits:
  honest:
    holdout: {path: holdout.csv, reserve: 0.3}
    target:
      type: http
      url: ${AUDITOR_DEMO_URL}/ask
      body: {question: "{{query}}", history: "{{history}}"}
      abstained: declined
  memorizing:
    holdout: {path: holdout.csv, reserve: 0.3}
    target:
      type: http
      url: ${AUDITOR_DEMO_URL}/patched/ask
      body: {question: "{{query}}", history: "{{history}}"}
      abstained: declined
