"""Finds every regular expression of the package, and the methods by which each is used."""

import ast
import importlib
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import bot
import bot.diagnosis.comparison  # before the reducer's editor, which blocks NumPy
from bot.report.prose import words
from bot.resources import read_toml

ANYHOW = "finditer"  # tries every position, as sub, split and findall do, and so costs the most
_METHODS = {name: name for name in ("match", "fullmatch", "search")} | dict.fromkeys(
    ("finditer", "findall", "sub", "subn", "split"), ANYHOW
)
_FLAGS_AT = {"compile": 1, "split": 3, "sub": 4, "subn": 4}


@dataclass(frozen=True)
class Found:
    place: str
    pattern: re.Pattern
    methods: frozenset[str]


def find_patterns():
    """The patterns, and the places of any whose text cannot be told without running the code."""
    root = Path(bot.__file__).parent
    trees = {str(path.relative_to(root)): _parsed(path) for path in sorted(root.rglob("*.py"))}
    found, unknown = list(_wordings(trees)), []
    for file, tree in trees.items():
        calls = [node for node in ast.walk(tree) if _is_call_of_re(node)]
        names = vars(importlib.import_module("bot." + file[:-3].replace("/", "."))) if calls else {}
        for call in calls:
            if getattr(_around(call, ast.FunctionDef), "name", "") == words.__name__ and call.func.attr == "compile":
                continue  # makes those of wording.toml
            patterns, place = list(_patterns(call, names, tree)), f"{file}:{call.lineno}"
            found += [Found(place, pattern, _methods(call, file, trees)) for pattern in patterns]
            unknown += [place] * (not patterns)
    return found, unknown


def _parsed(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            child.parent = node
    return tree


def _around(node, kinds):
    while node is not None and not isinstance(node, kinds):
        node = getattr(node, "parent", None)
    return node


def _is_call_of_re(node):
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return is_method and getattr(node.func.value, "id", "") == "re" and node.func.attr in (*_METHODS, "compile")


def _wordings(trees):
    """The other data files hold phrases, which are matched without regular expressions."""
    uses = defaultdict(set)
    for node in (node for tree in trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            uses[node.args[0].value].add(_use(node) if getattr(node.func, "id", "") == "words" else ANYHOW)
    for name in read_toml("wording.toml"):
        yield Found(f"data/wording.toml {name}", words(name), frozenset(uses[name] or {ANYHOW}))


def _patterns(call, names, tree):
    flags = [
        *call.args[_FLAGS_AT.get(call.func.attr, 2) :],
        *(one.value for one in call.keywords if one.arg == "flags"),
    ]
    if (listing := _around(call, ast.ListComp)) and not _around(call, ast.FunctionDef):
        yield from _compiled_in(_value(listing, names))
        return
    for text in _texts(call.args[0], names, tree):
        yield re.compile(text, _value(flags[0], names) if flags else 0)


def _texts(node, names, tree):
    try:
        return [_value(node, names)]
    except NameError:
        pass
    match node:
        case ast.Call(args=[ast.List(elts=parts)]):  # alternatives, of which the starred ones are plain text
            return ["|".join("name" if isinstance(part, ast.Starred) else _value(part, names) for part in parts)]
        case ast.JoinedStr():  # a name put into a pattern
            return ["".join(part.value if isinstance(part, ast.Constant) else "name" for part in node.values)]
        case ast.BinOp(op=ast.Mod(), left=ast.Constant(value=bytes(form))):
            return [form % b"name"]
    # A parameter stands for each text that the module's own calls pass, alone or as a table's keys.
    function = _around(node, ast.FunctionDef).name
    calls = (one for one in ast.walk(tree) if isinstance(one, ast.Call) and getattr(one.func, "id", "") == function)
    passed = [_value_or_none(argument, names) for call in calls for argument in call.args]
    return [text for one in passed if isinstance(one, str | dict) for text in ([one] if isinstance(one, str) else one)]


def _value(node, names):
    return eval(ast.unparse(node), dict(names))


def _value_or_none(node, names):
    try:
        return _value(node, names)
    except NameError:
        return None


def _compiled_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _compiled_in(item)


def _methods(call, file, trees):
    if call.func.attr != "compile":
        return frozenset({_METHODS[call.func.attr]})
    statement = _around(call, ast.stmt)
    name = getattr(statement.targets[0], "id", "") if isinstance(statement, ast.Assign) else ""
    readers = [trees[file]] if name.startswith("_") else trees.values()
    uses = {method for tree in readers for node in _readings(name, tree) for method in _uses(node)} if name else ()
    return frozenset(uses or {ANYHOW})


def _readings(name, tree):
    nodes = (node for node in ast.walk(tree) if name in (getattr(node, "id", None), getattr(node, "attr", None)))
    return [node for node in nodes if isinstance(node.ctx, ast.Load)]


def _uses(node):
    """A list of patterns is used as its loop's variable is."""
    loop = node.parent
    if isinstance(loop, ast.For | ast.comprehension) and loop.iter is node:
        variable = loop.target.elts[0] if isinstance(loop.target, ast.Tuple) else loop.target
        return map(_use, _readings(variable.id, loop if isinstance(loop, ast.For) else loop.parent))
    return [_use(node)]


def _use(node):
    return _METHODS.get(getattr(node.parent, "attr", ""), ANYHOW)
