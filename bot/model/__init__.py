"""The core types. They do no I/O, so every layer may use them."""
