"""Edits IR with the Python bindings of the release under test.

It runs in the sandbox as a zip file, so of the bot's other modules it may import only `bot.mlir.lexer`.
"""
