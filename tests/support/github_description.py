"""Checks answers against GitHub's OpenAPI description. Needs `npm install --ignore-scripts` in tests/emulator."""

import json
import re
from functools import cache
from pathlib import Path

FILE = Path(__file__).parents[1] / "emulator/node_modules/@octokit/openapi/generated/api.github.com.json"
IS_INSTALLED = FILE.is_file()
_MAY_HOLD_SLASHES = re.compile(r"\{(path|ref|name|basehead)\}$")


def mismatches(verb, path, status, body):
    """What is wrong with an answer, a line each. `body` is its JSON, or None."""
    template = _template(verb.lower(), path)
    if not template:
        return [f"{verb} {path} is not described"]
    call = f"{verb} {template} {status}"
    if status < 300 and str(status) not in _responses(verb.lower(), template):
        return [f"{call}: this status is not described"]
    validator = _validator(verb.lower(), template, status)
    errors = validator.iter_errors(body) if validator else ()
    return [f"{call} at /{'/'.join(map(str, error.instance_path))}: {error.message[-300:]}" for error in errors]


@cache
def _description():
    return json.loads(FILE.read_bytes())


def _responses(verb, template):
    return _description()["paths"][template][verb]["responses"]


def _template(verb, path):
    """The described path that fits. `/issues/comments` wins over `/issues/{issue_number}`, as it spells out more."""
    fitting = [template for template, pattern in _patterns(verb, path.split("/")[1]) if pattern.fullmatch(path)]
    return max(fitting, key=lambda template: len(re.sub(r"\{.*?\}", "", template)), default=None)


@cache
def _patterns(verb, first_segment):
    return [
        (template, re.compile(re.sub(r"\{.*?\}", "[^/]+", _MAY_HOLD_SLASHES.sub(".+", template))))
        for template, operations in _description()["paths"].items()
        if verb in operations and template.split("/")[1] == first_segment
    ]


@cache
def _validator(verb, template, status):
    """None for an answer with no body. An operation lists only some of its refusals; the others have the usual form."""
    import jsonschema_rs

    response = _responses(verb, template).get(str(status), {"$ref": "#/components/responses/not_found"})
    schema = _followed(response).get("content", {}).get("application/json", {}).get("schema")
    return schema and jsonschema_rs.Draft4Validator(_as_json_schema(schema), validate_formats=True)


def _followed(node):
    if "$ref" not in node:
        return node
    _, section, kind, name = node["$ref"].split("/")
    return _description()[section][kind][name]


def _as_json_schema(node):
    """With references written out, and OpenAPI 3.0's `nullable` said in JSON Schema's way."""
    if isinstance(node, list):
        return [_as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: _as_json_schema(value) for key, value in _followed(node).items()}
    if schema.get("nullable") is True:
        return {"anyOf": [{"type": "null"}, schema]}
    return schema
