import io
import math
import pickle

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from bot.diagnosis.comparison import TOLERANCE, abridged, agree, compare
from bot.diagnosis.runtime_log import Tensor, printed_results, read_tensor
from bot.execution.references import read_npy

FLOATS = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}
TYPES = FLOATS | {"i8": np.int8, "ui8": np.uint8, "i16": np.int16, "i32": np.int32, "i64": np.int64, "ui64": np.uint64}
SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4)


@st.composite
def tensors(draw, types=TYPES):
    """Any bits at all, and often the awkward values."""
    name, shape = draw(st.sampled_from(sorted(types))), draw(SHAPES)
    size = math.prod(shape) * np.dtype(types[name]).itemsize
    array = np.frombuffer(draw(st.binary(min_size=size, max_size=size)), types[name]).copy()
    if name in FLOATS and len(array) and draw(st.booleans()):
        array[0] = draw(st.sampled_from([math.nan, math.inf, -math.inf, 0.0, -0.0]))
    return held(array.reshape(shape), name)


def held(array, name):
    return Tensor(np.shape(array), name, data=np.asarray(array, TYPES[name]).tobytes())


def elements(tensor):
    with np.errstate(all="ignore"):
        array = np.frombuffer(tensor.data, TYPES[tensor.type])
        return (array.astype(np.float64) if tensor.type in FLOATS else array).tolist()


@given(tensors(), st.sampled_from([" ", ",", ", ", "]["]), st.booleans())
def test_a_tensor_equals_what_the_runtime_prints_for_it(tensor, separator, in_capitals):
    printed = separator.join(f"{x:g}" if isinstance(x, float) else str(x) for x in elements(tensor))
    read = read_tensor(f"{tensor.kind}=[{printed.upper() if in_capitals else printed}]")

    assert (read.shape, read.type) == (tensor.shape, tensor.type)
    assert compare(tensor, read).differing == 0
    assert compare(tensor, tensor).compared == tensor.size and not compare(tensor, tensor).is_inexact
    assert agree(tensor, read_tensor(str(abridged(tensor))))


@given(tensors(), st.data())
def test_one_changed_element_is_found_whatever_the_others_are(tensor, data):
    values = elements(tensor)
    if not values:
        return
    at = data.draw(st.integers(0, len(values) - 1))
    if tensor.type not in FLOATS:
        values[at] ^= 1
    elif math.isfinite(values[at]):
        values[at] = data.draw(st.sampled_from([math.nan, math.inf, -math.inf]))
    else:
        values[at] = data.draw(st.sampled_from([0.0, 1.0, -values[at] if math.isinf(values[at]) else math.inf]))
    changed = held(np.array(values, TYPES[tensor.type]).reshape(tensor.shape), tensor.type)

    for comparison in (compare(changed, tensor), compare(tensor, changed)):
        assert comparison.positions == (at,)
        assert comparison.first[0].index == np.unravel_index(at, tensor.shape)


@given(st.sampled_from(sorted(FLOATS)), st.floats(1e-3, 1e3), st.sampled_from([-1, 1]))
def test_the_tolerance_is_relative(name, size, sign):
    expected = held([sign * size], name)
    near, far = (held([elements(expected)[0] * (1 + steps * TOLERANCE[name])], name) for steps in (0.5, 2))

    assert agree(near, expected) and not agree(far, expected)


@pytest.mark.parametrize(
    ("got", "expected", "agrees"),
    [
        ("2xf32=0 -0", "2xf32=-0 0", True),
        ("f32=2e-5", "f32=9e-5", False),  # passes the tool of every release
        ("f16=35.03125", "f16=35", True),  # fails it
        ("f32=NAN", "f32=-32", False),  # passes it up to 3.11.0
        ("2xf32=1e9 0", "2xf32=1e9 1", False),
        ("3xf32=100 1e-5 100", "3xf32=100 0 100", True),
        ("f16=INF", "f16=70000", True),
        ("2xi8=-76 -1", "2xi8=180 255", True),
        ("i8=44", "i8=300", False),
        ("i64=9007199254740993", "i64=9007199254740992", False),
        ("3xi32=7 7 7", "3xi32=7", True),
        ("3xi32=0 0 0", "3xi32", True),
        ("2xi1=01 00", "2xi1=1 0", True),
        ("4xf32=1 2 3 4", "4xf32=1 2...", True),
        ("4xf32=1 2 3 4", "4xf32=1 3...", False),
        ("0xf32=", "0xf32", True),
    ],
)
def test_the_rule_on_known_pairs(got, expected, agrees):
    assert (compare(read_tensor(got), read_tensor(expected)).differing == 0) is agrees


def test_only_numbers_of_three_digits_count_as_rounded_by_a_person():
    def said(word):
        return Tensor(None, words=(word,))

    assert agree(held(0.881374, "f32"), said("0.881"), is_rounded=True)
    assert not agree(held(0.881374, "f32"), said("0.881"))
    assert not agree(held(0.52, "f32"), said("0.5"), is_rounded=True)


@pytest.mark.parametrize(
    ("got", "written", "agrees"),
    [(0.006737947, "0.0067", True), (0.00677, "0.0067", False), (0.00002, "0.00009", False)],
)
def test_a_number_with_four_decimals_stands_for_all_that_round_to_it(got, written, agrees):
    assert agree(held(got, "f32"), Tensor(None, words=(written,))) is agrees


def test_tensors_of_other_sizes_or_unknown_types_are_not_compared():
    assert compare(held([1, 2], "f32"), read_tensor("3xf32=1 2 3")) is None
    assert compare(held([1, 2], "f32"), read_tensor("900000000000xf32=1")) is None
    assert compare(Tensor((2,), "i4", data=b"\x21"), read_tensor("2xi4=1 2")) is None


@given(st.text("0123456789xfiub=[], .-eNAI\n", max_size=40), tensors())
def test_no_text_breaks_the_parser_or_the_comparison(text, tensor):
    for read in filter(None, (read_tensor(text), *printed_results(f"result[0]: {text}"))):
        comparison = compare(tensor, read)
        assert comparison is None or comparison.differing <= comparison.compared


def saved(*arrays_):
    stream = io.BytesIO()
    for array in arrays_:
        np.save(stream, array, allow_pickle=True)
    return stream.getvalue()


@given(tensors({name: kind for name, kind in TYPES.items() if name != "bf16"}), st.booleans(), st.sampled_from("<>"))
def test_a_npy_file_reads_as_it_was_saved(tensor, is_fortran, byte_order):
    array = np.frombuffer(tensor.data, TYPES[tensor.type]).reshape(tensor.shape)
    array = array.astype(array.dtype.newbyteorder(byte_order), order="F" if is_fortran else "C")

    assert read_npy(saved(array, array)) == [tensor, tensor]


def test_bf16_in_a_npy_file_takes_the_type_of_the_result():
    [read] = read_npy(saved(np.array([1.5, -2], ml_dtypes.bfloat16)))

    assert agree(held([1.5, -2], "bf16"), read) and not agree(held([1.5, 2], "bf16"), read)


@given(st.integers(0, 139), st.binary(max_size=3))
def test_a_damaged_npy_file_is_refused_or_read_whole(at, noise):
    content = saved(np.arange(3, dtype=np.float32))

    for tensor in read_npy(content[:at] + noise + content[at + 1 :]) or ():
        assert not tensor.type or len(tensor.data) == tensor.bytes_needed


def test_a_npy_file_is_never_unpickled(tmp_path):
    class Marks:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    assert read_npy(saved(np.array([Marks()], dtype=object))) is None
    assert read_npy(pickle.dumps(Marks())) is None
    assert not (tmp_path / "unpickled").exists()
