import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.flag import Flag, Flags

names = st.from_regex(r"[a-z][a-z0-9_-]{0,12}", fullmatch=True)


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [("--a=b=c", "a", "b=c"), ("-a=b", "a", "b"), ("--a=", "a", ""), ("--a", "a", None), ("", "", None)],
)
def test_a_flag_has_a_name_and_perhaps_a_value(text, name, value):
    assert (Flag(text).name, Flag(text).value) == (name, value)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(names, st.none() | st.text(max_size=20))
def test_a_flag_is_read_as_it_was_written(name, value):
    flag = Flag.of(name, value)
    assert (flag.name, flag.value) == (name, value)


def test_finding_flags():
    flags = Flags(["--input=1", "-input=2", "--trace", "--input-type=x"])
    assert flags.values("input") == ["1", "2"]
    assert (flags.value("input"), flags.value("trace"), flags.value("device")) == ("2", "", None)
    assert flags.has("device", "trace") and not flags.has("device")


def test_dropping_and_replacing_flags_keeps_the_spelling_of_the_rest():
    flags = Flags(["-a=1", "--b", "--a=2", "-c", "--b"])
    assert flags.without("a") == ("--b", "-c", "--b")
    assert flags.only("a") == ("-a=1", "--a=2")
    assert flags.overridden_by(["--b=0"]) == ("-a=1", "--a=2", "-c", "--b=0")
    assert flags.extended_by(["--b", "--d"]) == (*flags, "--d")


def test_flags_are_stored_and_hashed_as_plain_strings():
    plain = ("-a=1", "--b")
    assert (json.dumps(Flags(plain)), hash(Flags(plain)), repr(Flags(plain))) == (
        json.dumps(plain),
        hash(plain),
        repr(plain),
    )
