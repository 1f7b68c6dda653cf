import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.component import find_component
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.log import read_failure
from bot.diagnosis.signatures import built_in_signatures, find_signature

LOGS = sorted((Path(__file__).parent / "logs").glob("*.log"))
LINES = [line for log in LOGS for line in log.read_text().splitlines()]


def reading(text):
    failure = read_failure(text)
    if failure is None:
        return {}
    signature = find_signature(failure, built_in_signatures())
    component = find_component(failure, signature)
    read = {"fingerprint": fingerprint(failure), "signature": signature and signature.id}
    return {key: value for key, value in (read | {"component": component and component.name}).items() if value}


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_a_log_reads_as_the_file_beside_it_says(log):
    assert reading(log.read_text()) == tomllib.loads(log.with_suffix(".toml").read_text())


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_what_is_kept_of_a_long_log_reads_the_same(log):
    text = "  %0 = some.op : i32\n" * 2000 + "\n" + log.read_text()
    failure = read_failure(text)
    assert reading(failure.log if failure else "") == reading(text) == reading(log.read_text())


@given(st.lists(st.tuples(st.sampled_from(LINES), st.integers(0, 300), st.text(max_size=5)), max_size=8))
def test_lines_cut_anywhere_still_give_a_short_fingerprint(pieces):
    read = reading("\n".join(line[:cut] + noise for line, cut, noise in pieces))
    assert len(read.get("fingerprint", "")) < 900
    assert "\n" not in read.get("fingerprint", "")


@given(
    st.from_regex(r"[a-z/_]{1,20}\.(mlir|py)", fullmatch=True),
    st.integers(1, 10**6),
    st.integers(0, 99),
    st.integers(1, 999),
)
def test_paths_positions_names_and_sizes_leave_a_fingerprint_alone(path, line, number, size):
    text = (
        f"{path}:{line}:7: error: 'memref.cast' op operand #{number} of %v{number} in @main_dispatch_{number} "
        f"must be 'memref<{size}x?xf32, strided<[{size}, 1]>>'"
    )
    assert reading(text)["fingerprint"] == "v1 error: 'memref.cast' op operand #N of % in @ must be 'memref'"
