"""Blanking access tokens and the credentials in URLs, which people paste by accident.

A blank is as long as its secret and has only letters and digits. So IR still parses, its columns stay where they
were, and bytecode and ONNX, which state the length of each string, stay valid.
"""

import codecs
import hashlib
import re

_BLANK = "x" * 8
_LONG = 20  # characters; a hash of a shorter secret would help to guess it

_PARAMETER = r"""
    (?i: (?:access_|private_|auth_)?token | api_?key | password | secret | sig
       | x-(?:amz|goog)-(?:signature|credential|security-token)
    ) = ([\w.~%+/=-]{6,4000}+)
"""

# Each starts with a literal, so that a large input is passed over quickly. The group is what is blanked.
_SECRETS = [
    re.compile(pattern, re.ASCII | re.VERBOSE)
    for pattern in (
        r"gh[pousr]_ ([A-Za-z0-9]{30,255}+ | \d{1,12}_eyJ[\w.-]{30,2000}+)",  # GitHub
        r"github_pat_ (\w{30,255}+)",
        r"glpat- ([\w-]{20,255}+)",  # GitLab
        r"hf_ (?<![A-Za-z0-9_]hf_) ([A-Za-z0-9]{34,64}+) (?!\w)",  # Hugging Face
        r"npm_ ([A-Za-z0-9]{36}) (?!\w)",
        r"pypi- (AgE[\w-]{50,1000}+)",
        r"sk- (?<![\w-]sk-) ((?:proj|ant|svcacct|admin)-[\w-]{30,255}+ | [A-Za-z0-9]{32,255}+)",  # APIs of models
        r"xox[abeprs]- ([A-Za-z0-9-]{20,255}+)",  # Slack
        r"AKIA (?<![A-Za-z0-9]AKIA) ([A-Z0-9]{16}) (?![A-Za-z0-9])",  # AWS
        r"ASIA (?<![A-Za-z0-9]ASIA) ([A-Z0-9]{16}) (?![A-Za-z0-9])",
        r"AIza ([\w-]{35}) (?![\w-])",  # Google
        r"ya29\. ([\w-]{30,2000}+)",
        r"eyJ (?<![\w-]eyJ) [\w-]{8,500}+ \. eyJ[\w-]{8,4000}+ \. ([\w-]{16,1000}+)",  # a JWT's signature
        r"PRIVATE\ KEY----- ((?:[A-Za-z0-9+/=\s]|\\n){40,8000}+)",
        r":// [^\s/:@\"'<>\\]{0,255}+ : ([^\s/\"'<>\\]{1,2000}) @ (?=[\w\[])",  # a URL's password
        r":// ([\w.~%-]{20,2000}+) (?::[\w-]{0,40})? @",  # a token as a URL's user
        r"\?" + _PARAMETER,
        r"&" + _PARAMETER,
    )
]


def without_secrets(text: str) -> str:
    """The text with each well-known form of secret blanked. Blanking it again changes nothing."""
    for pattern in _SECRETS:
        text = pattern.sub(_blanked, text)
    return text


def file_without_secrets(content: bytes) -> bytes:
    """A text or binary file with its secrets blanked. Unpack an archive first, or its checksums would break."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
        text = content.decode(encoding, errors="replace")
    elif not any(re.search(pattern.pattern.encode(), content, re.VERBOSE) for pattern in _SECRETS):
        return content  # which spares a copy of a large file
    else:
        encoding, text = "latin-1", content.decode("latin-1")
    blanked = without_secrets(text)
    return content if blanked == text else blanked.encode(encoding)


def _blanked(found: re.Match[str]) -> str:
    secret = found[1]
    if _BLANK in secret:
        return found[0]
    blank = re.sub(r"\S", "x", secret)
    if len(secret) >= _LONG and secret.isprintable():
        # Two names that look like tokens must stay two names, or the IR would define one of them twice.
        blank = blank[:-4] + hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:4]
    return found.string[found.start() : found.start(1)] + blank + found.string[found.end(1) : found.end()]
