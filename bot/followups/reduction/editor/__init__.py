"""Edits IR with MLIR's bindings. It runs in the sandbox as a zip file, so it imports nothing else of the bot's."""
