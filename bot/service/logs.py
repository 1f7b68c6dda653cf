"""One JSON object a line on standard error, from this package and from its libraries, with secrets blanked."""

import json
import logging
import re
import sys
from contextlib import suppress

import structlog
from pydantic import SecretStr
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot.secrets import without_secrets
from bot.settings import Settings

_TOKENS = r"\bgh[a-z]_[\w.-]{8,}|\bgithub_pat_\w+|\beyJ[\w-]{1,500}+\.[\w-]+\.[\w-]+|-----BEGIN [A-Z ]*KEY-----[^-]*"
_SHORTEST_SECRET = 6  # blanking a shorter one would garble the lines and give it away


def configure_logging(settings: Settings) -> None:
    secrets = _secrets(settings)
    stamps: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.stdlib.ExtraAdder(),
        structlog.processors.TimeStamper("iso"),
    ]
    rendering: list[structlog.typing.Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.format_exc_info,
        lambda _, __, event: without_secrets(secrets.sub("[secret]", json.dumps(event, default=str))),
    ]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=stamps, processors=rendering))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("bot", "gunicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)
    # DBOS prints plain text unless it finds a handler of its own.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]


def redact(settings: Settings, text: str) -> str:
    return without_secrets(_secrets(settings).sub("[secret]", text))


def _secrets(settings: Settings) -> re.Pattern[str]:
    values = [value.get_secret_value().strip() for _, value in settings if isinstance(value, SecretStr)]
    with suppress(ArgumentError, ValueError):
        values.append(make_url(settings.database).password or "")
    forms = {form for value in values if len(value) >= _SHORTEST_SECRET for form in (value, json.dumps(value)[1:-1])}
    return re.compile("|".join([*map(re.escape, forms), _TOKENS]))
