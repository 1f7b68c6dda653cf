release: iree-triage migrate
web: iree-triage serve --no-worker
worker: iree-triage worker
