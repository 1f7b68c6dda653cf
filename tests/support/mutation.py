"""Random changes to bytes, biased towards what parsers of Markdown, shells, logs and JSON act on."""

MAX_BYTES = 65_536  # GitHub's limit for a comment, in characters

TOKENS = [
    token.encode()
    for token in (
        *" \t\n\r\0\\\"'`$%#@!&|;:,.=-_*/^~<>()[]{}0a\u00a0\u00b2\u0130\u0661\u2014\u201c\u2028\ue000\U0001f600",
        *("```", "\n```\n", "\n\n", "> ", "- ", "<!--", "-->", "<pre>", "</pre>", "~~", "\x1b[0m"),
        *("&lt;", "&#0;", "&lt;&#", "9" * 5000, "\U0010ffff", "{1..", "$((", "[[ "),
        *("iree-compile ", "iree-opt ", " --iree-a=", " -o ", " \\\n", " | ", "${A}", "$A", "A=", "A=(", "$(", " <<E"),
        *("for A in ", "// RUN: ", "// iree-triage: ", "// iree-triage-version: ", "['iree-compile', ", " 2>", " @"),
        *("compile_str(", "extra_args=[", "target_backends=", "func.func @f() {", "module {", "#map = ", "%0 = a.b "),
        *("m.mlir", ":1:2: ", "error: ", "note: ", "loc(", "Assertion `", "' failed", "#1 0x0 ", "LLVM ERROR: ", "::"),
        *("https://", "https://[", "https://gist.github.com/", "3.1.0", "rc20250101", "9" * 30, "-1", "1e999", "null"),
        *("\n/retest ", "\n/triage ", " -- ", " fails", " works", " but ", "@@ -", "\n+", "\n-", "\n| a | b |"),
    )
]


def mutate(content, others, rng):
    for _ in range(rng.choice((1, 1, 2, 3, 5, 10, 30))):
        start = rng.randint(0, len(content))
        end = min(len(content), start + rng.choice((0, 0, 1, 2, 8, 40, 400)))
        content = content[:start] + _replacement(content[start:end], others, rng) + content[end:]
    return content[: MAX_BYTES if rng.random() < 0.95 else rng.randint(0, min(len(content), MAX_BYTES))]


def _replacement(piece, others, rng):
    choice = rng.random()
    if choice < 0.15:
        return b""
    if choice < 0.3:
        return rng.randbytes(len(piece)) if choice < 0.25 else rng.choice((b"\0", b"\xff")) * len(piece)
    if choice < 0.5:
        other = rng.choice(others)
        start = rng.randint(0, len(other))
        return other[start : start + rng.choice((10, 100, 2000))]
    if choice < 0.97:
        return b"".join(rng.choices(TOKENS, k=rng.randint(1, 3)))
    # Long runs are what find quadratic time and deep recursion.
    unit = piece if piece and rng.random() < 0.4 else b"".join(rng.choices(TOKENS, k=rng.randint(1, 2)))
    return unit * (rng.choice((300, 5000, 30_000, 60_000)) // len(unit))
