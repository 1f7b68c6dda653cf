"""Files that the compiler does not read: the comment says what they are, and how to get an input."""

import gzip
import io
import zipfile

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.comment.render import render_comment
from bot.report.formats import format_of
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import report, triaged
from tests.support.reports import SOLVE_ERROR, SOLVE_IR
from tests.support.upstream_state import zipped

TFLITE = b"\x1c\0\0\0TFL3" + bytes(range(256))


def as_torch_saves(member):
    entry = zipfile.ZipInfo(member)
    entry.extra = b"FB\x04\0ZZZZ"
    return zipped({entry: b"\x80\x02}q\0."})


def array():
    np.save(saved := io.BytesIO(), np.ones(2))
    return saved.getvalue()


SAMPLES = {
    "a TensorFlow Lite model": [TFLITE],
    "a TensorFlow SavedModel": [b"\x08\x01\x12\x85\x03\n\x10"],
    "a TensorFlow GraphDef": [b"\n\x32\n\x05input\x12\x0bPlaceholder", b"\n\x85\x03\n\x03a/b\x12\x05Const"],
    "a Keras model": [b"\x89HDF\r\n\x1a\n", zipped({"metadata.json": '{"keras_version": "3.9.0"}'})],
    "a PyTorch file": [
        as_torch_saves("my model/data.pkl"),
        as_torch_saves("m/data/0"),
        b"\x80\x02\x8a\nl\xfc\x9cF\xf9",
    ],
    "a compiled module": [zipped({"module.fb": b"..."}), b"\xb4\x11\0\0\x0c\0\0\0IREE\0\0"],
    "a file of weights for IREE": [b"IRPA\0\0\0\0"],
    "a safetensors file of weights": [b'\x48\0\0\0\0\0\0\0{"w":{"dtype":"F32"}}'],
    "a GGUF file of weights": [b"GGUF\x03\0\0\0"],
    "a NumPy array": [array()],
    "a 7z archive": [b"7z\xbc\xaf'\x1c"],
}


@pytest.fixture
def attach(tmp_path):
    def attach(name, content, ir="", **more):
        (tmp_path / name).write_bytes(content)
        return report(ir, error=SOLVE_ERROR, more=f"The model: http://127.0.0.1/files/1/{name}", **more)

    return attach


@pytest.fixture
def collect(settings, tmp_path):
    return lambda issue: collect_materials(read_report(issue), Folder(tmp_path, settings), 1)


@pytest.fixture
def bench(settings, engine, tmp_path):
    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as bench:
        yield bench


@pytest.mark.parametrize("format", SAMPLES)
def test_the_content_tells_what_a_file_is_whatever_its_name_and_wrapping(format, attach, collect):
    for content in SAMPLES[format]:
        wrapped = {
            ("m.txt", f"it is {format}"): content,
            ("m.zip", f"it holds thing, {format}"): zipped({"a/thing": content, "a/plot.png": b"\x89PNG"}),
            ("m.gz", f"it holds m, {format}"): gzip.compress(content),
        }
        for (name, reason), packed in wrapped.items():
            assert [str(entry.reason) for entry in collect(attach(name, packed)).unfetched] == [reason]


@given(st.text(st.characters(min_codepoint=32) | st.just("\n")), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_no_text_is_taken_for_another_format(text, encoding):
    for start in ("", "RESNET50 ", "GGUF ", "IRPA ", "\n"):
        assert format_of((start + text).encode(encoding, "replace")) is None


def test_an_archive_that_only_has_a_pickle_first_is_still_opened(attach, collect):
    assert len(collect(attach("m.zip", zipped({"repro/data.pkl": b"\x80\x04", "repro/m.mlir": SOLVE_IR}))).inputs) == 1


def test_an_onnx_model_is_an_input_under_any_name(attach, collect):
    model = onnx.helper.make_model(onnx.helper.make_graph([], "g", [], []), producer_name="pytorch")
    assert [input.file.name for input in collect(attach("model.txt", model.SerializeToString())).inputs] == [
        "input.onnx"
    ]


def test_weights_beside_an_input_use_up_no_allowance(attach, collect):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("weights", SAMPLES["a safetensors file of weights"][0] + bytes(5_000_000))
        archive.writestr("m.mlir", SOLVE_IR)
    materials = collect(attach("m.zip", packed.getvalue()))
    assert (len(materials.inputs), materials.unfetched, set(materials.files)) == (1, [], {"m.mlir"})


def test_weights_that_a_flag_reads_are_kept_whole_and_get_no_word(attach, collect):
    weights = SAMPLES["a safetensors file of weights"][0] + bytes(10_000)
    issue = attach(
        "w.zip", zipped({"w.safetensors": weights}), SOLVE_IR, flags=["--iree-parameter-import=w.safetensors"]
    )
    materials = collect(issue)
    assert (materials.files["w.safetensors"].content, materials.unfetched) == (weights, [])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            zipped({"detect.tflite": TFLITE}),
            "a TensorFlow Lite model. `iree-import-tflite detect.tflite -o input.mlir`",
        ),
        (
            zipped({"README": "Hello", "x.npy": array(), "$(rm -r).tflite": TFLITE}),
            "`iree-import-tflite __rm_-r_.tflite",
        ),
        (zipped({"m/saved_model.pb": SAMPLES["a TensorFlow SavedModel"][0]}), "`iree-import-tf saved_model/"),
        (zipped({"out.vmfb": SAMPLES["a compiled module"][0]}), "a compiled module. Please attach the MLIR"),
        (zipped({"plot.png": b"\x89PNG"}), "it holds nothing that the compiler reads"),
        (zipped({"m.mlir": b"version https://git-lfs.github.com/spec/v1"}), "it is only a pointer to Git LFS"),
        (b"", "as it is empty."),
    ],
    ids=["tflite", "among others", "saved model", "module", "picture", "pointer", "empty"],
)
def test_the_comment_says_what_an_attachment_is(content, said, attach, bench):
    triage = triaged(bench, attach("detect.zip", content))
    assert (triage.status, said in render_comment(triage)) == ("needs-reproducer", True)
