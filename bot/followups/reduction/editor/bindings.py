"""The bindings of the release under test, without the parts that would triple the editor's start-up."""

import importlib
import sys
from typing import Any


def _without_numpy() -> Any:
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("iree.compiler.ir")
    except ImportError:
        del sys.modules["numpy"]
        return importlib.import_module("iree.compiler.ir")


ir = _without_numpy()


def new_context() -> Any:
    context = ir.Context()
    context.allow_unregistered_dialects = True
    context.enable_multithreading(False)  # threads would not survive a fork
    # Each dialect's Python classes would be imported on meeting one of its operations.
    importlib.import_module("iree.compiler._mlir_libs._mlir").globals.dialect_search_modules = []
    return context
