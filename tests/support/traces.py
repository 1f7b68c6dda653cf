"""Looking for a planted marker in all that the bot stores or shows, however it is packed."""

import base64
import gzip
import re
import zlib
from contextlib import suppress

from sqlalchemy import inspect


def holds(value, marker):
    data = bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()
    if marker.lower().encode() in data.lower():
        return True
    for unpack in (zlib.decompress, gzip.decompress):
        with suppress(zlib.error, OSError, EOFError):
            return bool(unpacked := unpack(data)) and holds(unpacked, marker)
    encoded = re.findall(rb"[A-Za-z0-9+/]{70,}", data)
    return any(holds(base64.b64decode(text[: len(text) - (len(text) % 4 == 1)] + b"=="), marker) for text in encoded)


def tables_with(engine, marker):
    """DBOS's tables too, and those behind SQLite's full-text index."""
    schemas = ("public", "dbos") if engine.name == "postgresql" else ("main",)
    with engine.connect() as connection:
        names = [f'{schema}."{name}"' for schema in schemas for name in inspect(connection).get_table_names(schema)]
        rows = {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}
    return [name for name in names if any(holds(value, marker) for row in rows[name] for value in row)]


def pages_with(get, marker, issues):
    """`get` gives the bytes that a path answers with."""
    lists = ["/issues?state=all", "/groups", "/nightly", "/report"]
    pages = [*lists, *(f"/issues/{issue.repository.name}/{issue.number}" for issue in issues)]
    files = [f"{page}/{name}" for page in pages[len(lists) :] for name in ("bundle.tar.gz", "test.mlir", "runs/0.log")]
    return [path for path in ("/", *pages, *(f"/api{page}" for page in pages), *files) if holds(get(path), marker)]
