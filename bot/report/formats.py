"""The kinds of file that issues link to and name: what the compiler reads, and what it does not."""

import re
from dataclasses import dataclass

IR = (".mlir", ".mlirbc")
INPUTS = (*IR, ".onnx")
TEXTS = (".txt", ".log")  # GitHub accepts few suffixes, so people also add these to an input's name
SCRIPTS = (".sh", ".py")
ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".xz", ".bz2")

LFS_POINTER = b"version https://git-lfs"
SIGNATURE_BYTES = 4096  # from the start of a file, which tell its format

_ONNX_WITH_A_PRODUCER = re.compile(rb"\x08[\x03-\x1f] \x12[\x03-\x40][A-Za-z][\w.\ -]{2}", re.VERBOSE)
_FLATBUFFER = rb"..\0\0"  # the offset of its root, which its four letters follow
_FIRST_MEMBER = rb"PK\x03\x04.{26}"  # a zip's first header, up to the member's name


@dataclass(frozen=True)
class Format:
    """A kind of file that the compiler does not read."""

    name: str  # to follow "is"
    suffixes: tuple[str, ...]
    signature: bytes  # a verbose pattern for the start of the content
    recipe: str = ""  # what makes an input of it, with {} for its name
    holds_values: bool = False  # a flag may name it, as weights or as the input of a run


TFLITE = Format("a TensorFlow Lite model", (".tflite",), _FLATBUFFER + rb"TFL3", "iree-import-tflite {} -o input.mlir")
SAVED_MODEL = Format(
    "a TensorFlow SavedModel",
    ("saved_model.pb",),
    rb"\x08\x01\x12",
    "iree-import-tf saved_model/ -o input.mlir",
)
PARAMETERS = Format("a file of weights for IREE", (".irpa",), rb"IRPA\0", holds_values=True)

_OTHER_ARCHIVES = (
    Format("a 7z archive", (".7z",), rb"7z\xbc\xaf"),
    Format("a RAR archive", (".rar",), rb"Rar!\x1a"),
    Format("a Zstandard archive", (".zst",), rb"\x28\xb5\x2f\xfd"),
)

# The first that fits is taken.
OTHER_FORMATS = (
    TFLITE,
    SAVED_MODEL,
    Format(
        "a TensorFlow GraphDef",
        (".pb",),
        rb"\n [\x80-\xff]{0,4}[\x00-\x7f] \n[\x01-\x7f][\w/.-]{1,127} \x12",  # the first node's name, then its op
        "python -m tf2onnx.convert --graphdef {} --inputs IN:0 --outputs OUT:0 --output model.onnx",
    ),
    Format(
        "a Keras model",
        (".keras", ".h5"),
        rb"\x89HDF | " + _FIRST_MEMBER + rb'metadata\.json .{0,40} \{"keras_version"',
        'keras.saving.load_model("{}").export("model.onnx", format="onnx")',
    ),
    Format(
        "a PyTorch file",
        (".pt", ".pth", ".pt2", ".ckpt"),
        # A pickle of torch's magic number, or a zip with the padding that torch puts after a member's name.
        rb"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46 | " + _FIRST_MEMBER + rb"[^\0]{1,255} /[\w./]{1,60} FB[\0-\x40]\0",
        'iree.turbine.aot.export(model, *args).save_mlir("input.mlir")',
    ),
    Format("an ExecuTorch program", (".pte",), _FLATBUFFER + rb"ET\d\d"),
    Format("a model in ONNX Runtime's own format", (".ort",), _FLATBUFFER + rb"ORTM"),
    Format("a compiled module", (".vmfb",), rb"(?:.{4})?" + _FLATBUFFER + rb"IREE | " + _FIRST_MEMBER + rb"module\.fb"),
    PARAMETERS,
    Format("a safetensors file of weights", (".safetensors",), rb".{4}\0{4}\{", holds_values=True),
    Format("a GGUF file of weights", (".gguf",), rb"GGUF.?\0", holds_values=True),
    Format("a NumPy array", (".npy",), rb"\x93NUMPY", holds_values=True),
    *_OTHER_ARCHIVES,
)

UNOPENED = tuple(suffix for format in _OTHER_ARCHIVES for suffix in format.suffixes)
MODELS = tuple(suffix for format in OTHER_FORMATS if format not in _OTHER_ARCHIVES for suffix in format.suffixes)
VALUES = (".bin", ".raw", *(suffix for format in OTHER_FORMATS if format.holds_values for suffix in format.suffixes))


def format_of(content: bytes) -> Format | None:
    """The format of a file that the compiler does not read, by how it starts. None for any other file."""
    start = content[:SIGNATURE_BYTES]
    return next((other for other in OTHER_FORMATS if re.match(other.signature, start, re.DOTALL | re.VERBOSE)), None)


def format_named(name: str) -> Format | None:
    """The format that a file's name suggests, for one whose content is not at hand."""
    return next((format for format in OTHER_FORMATS if name.endswith(format.suffixes)), None)


def holds_values(name: str) -> bool:
    """Whether a file is named as weights, or as the values of a run."""
    return name.removesuffix(".txt").endswith(VALUES)


def is_onnx(name: str, content: bytes) -> bool:
    """Whether a file is an ONNX model. The format has no magic number, so its name or its producer's must help."""
    if ".onnx" in name:
        return content.startswith(b"\x08")
    return not holds_values(name) and _ONNX_WITH_A_PRODUCER.match(content) is not None
