"""Gets IR from a reporter's Python script, by running it in the sandbox. `inputs.py` is the way in."""
