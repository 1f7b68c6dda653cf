"""The texts that are likely to be a pattern's worst, each as a start and a piece to repeat after it."""

import re
import string
from re import _compiler, _parser
from re import _constants as op

CHARACTERS = "a0A \n\t\u00e9" + string.punctuation
CLASSES = (*CHARACTERS, "a ", "a.", "a-", "a/", "a\n", " \n", "0.", "0 ", "a0")
_REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
_SINGLE = (op.IN, op.ANY, op.NOT_LITERAL, op.LITERAL)
_LONG = 50
_ENDING = "\x01" * 120 + "\n\x01"


def runs_for(pattern):
    """Runs of each class of character, of each literal piece, and of what leads into and fills each repetition."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    pieces = list(dict.fromkeys(_literals(tree)))
    runs = [("", unit) for unit in (*CLASSES, *pieces, *(piece + " " for piece in pieces), _example(tree))]
    repetitions = [*_repetitions(tree, "", 0), *_repetitions(tree, "", 1)]
    for lead, fillings in repetitions:
        # Two repetitions multiply where what stands between them recurs.
        runs += [(lead, later[len(lead) :]) for later, _ in repetitions if later.startswith(lead)]
        for filling in fillings:
            runs += [(lead, filling), ("", lead + filling), (lead, lead[-1:] + filling)]
        runs += [("", lead), *((lead, piece) for piece in pieces[:12])]
    return [run for run in dict.fromkeys(runs) if run[1]]


def text_of(run, size, like=""):
    """It ends in what few patterns take, so that they have to go back."""
    start, unit = run
    text = start + unit * (size // len(unit)) + _ENDING
    return text.encode() if isinstance(like, bytes) else text


def _inner(kind, value):
    if kind is op.BRANCH:
        return value[1]
    if kind is op.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if kind in (op.SUBPATTERN, op.ASSERT, op.ASSERT_NOT, *_REPEATS) else []


def _literals(tree):
    piece = ""
    for kind, value in (*tree, (None, None)):
        if kind is op.LITERAL:
            piece += chr(value)
            continue
        yield from [piece] * bool(piece)
        piece = ""
        for inner in _inner(kind, value):
            yield from _literals(inner)


def _repetitions(tree, lead, least):
    """Each long one, after a text that leads to it. That has the optional parts `least` times."""
    for kind, value in tree:
        if kind in _REPEATS and value[1] > _LONG:
            yield lead, _fillings(value[2])
        for inner in _inner(kind, value):
            yield from _repetitions(inner, lead, least)
        lead += _piece(kind, value, tree.state, least)


def _fillings(body):
    kind, value = body[0]
    if len(body) == 1 and kind in _SINGLE:
        return _members(kind, value, body.state)[:6]
    if len(body) == 1 and _inner(kind, value):
        return [filling for inner in _inner(kind, value) if len(inner) for filling in _fillings(inner)]
    return [_example(body)]


def _example(tree, least=0):
    return "".join(_piece(kind, value, tree.state, least) for kind, value in tree)


def _piece(kind, value, state, least):
    if kind in _SINGLE:
        return "".join(_members(kind, value, state)[:1])
    if kind in _REPEATS:
        return _example(value[2], least) * max(least, value[0])
    is_ahead = kind is op.ASSERT_NOT or (kind is op.ASSERT and value[0] > 0)
    return "" if is_ahead else "".join(_example(inner, least) for inner in _inner(kind, value)[:1])


def _members(kind, value, state):
    if kind is op.LITERAL:
        return [chr(value)]
    single = _compiler.compile(_parser.SubPattern(state, [(kind, value)]), re.NOFLAG)
    return [character for character in dict.fromkeys("a 0.-\n" + CHARACTERS) if single.match(character)]
