"""What the editor offers, with a test of the text standing in for the compiler."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from bot.followups.deadline import Deadline
from bot.followups.reduction.reducer import Reducer, if_failing
from bot.followups.reduction.variants import CUSTOM, reprint
from bot.model.build import Release
from bot.model.files import File


@dataclass
class Needs:
    """Fails, with no location, for as long as the input has all these words."""

    words: tuple[str, ...]
    original = SimpleNamespace(invocation=SimpleNamespace(tool="iree-compile"))

    def failing_run(self, input, flags):
        has_all = all(word.encode() in input.content for word in self.words)
        return SimpleNamespace(failure=SimpleNamespace(file="", line=0)) if has_all else None


@pytest.fixture
def shrunk(bench):
    def shrink(ir, *words):
        bindings, oracle = bench.compilers.with_bindings(Release("3.14.0")), Needs(words)
        (start,) = reprint(bindings, File("model.mlir", ir.encode()), CUSTOM).variants
        reducer = Reducer(oracle, bindings, Deadline.after(300), if_failing(oracle, start, ()))
        assert reducer.reduce()
        assert not reducer.fault
        return reducer.best.variant.operations, reducer.best.variant.input.content.decode()

    return shrink


def test_a_callee_is_inlined_and_annotations_go(shrunk):
    ir = """module @jit attributes {mhlo.num_replicas = 1 : i32} {
      func.func @main(%x: tensor<4xf32> {jax.name = "x"}) -> tensor<4xf32> {
        %0 = call @inner(%x) : (tensor<4xf32>) -> tensor<4xf32>
        %1 = math.sin %0 : tensor<4xf32>
        return %1 : tensor<4xf32>
      }
      func.func private @inner(%x: tensor<4xf32>) -> tensor<4xf32> {
        %0 = math.cos %x : tensor<4xf32>
        return %0 : tensor<4xf32>
      }
    }"""
    operations, text = shrunk(ir, "math.sin", "math.cos")
    assert operations == 2
    assert text.startswith("func.func @main(%arg0: tensor<4xf32>) -> tensor<4xf32> {")
    assert "@inner" not in text


def test_the_body_of_a_loop_is_taken_out_of_a_function_with_branches(shrunk):
    ir = """func.func @main(%x: tensor<4xf32>, %n: index, %skip: i1) -> tensor<4xf32> {
      cf.cond_br %skip, ^done(%x : tensor<4xf32>), ^loop
    ^loop:
      %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> tensor<4xf32> {
        %1 = math.cos %a : tensor<4xf32>
        scf.yield %1 : tensor<4xf32>
      }
      cf.br ^done(%0 : tensor<4xf32>)
    ^done(%result: tensor<4xf32>):
      return %result : tensor<4xf32>
    }"""
    operations, text = shrunk(ir, "math.cos")
    assert operations == 1
    assert text.startswith("func.func @main(%arg0: tensor<4xf32>) -> tensor<4xf32> {")


def test_weights_in_a_resource_become_a_splat(shrunk):
    ir = f"""func.func @main() -> tensor<64xf32> {{
      %0 = arith.constant dense_resource<weights> : tensor<64xf32>
      return %0 : tensor<64xf32>
    }}
    {{-# dialect_resources: {{ builtin: {{ weights: "0x04000000{bytes(range(256)).hex()}" }} }} #-}}"""
    _, text = shrunk(ir, "arith.constant", "return %")
    assert "dense<2.000000e+00> : tensor<2xf32>" in text
    assert "dialect_resources" not in text


def test_a_dispatch_keeps_its_export_and_its_signature(shrunk):
    ir = """#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
    hal.executable public @alone {
      hal.executable.variant public @cpu target(<"llvm-cpu", "embedded-elf-x86_64">) {
        hal.executable.export public @entry ordinal(0) layout(#layout)
        builtin.module {
          func.func @entry() {
            %0 = hal.interface.binding.subspan layout(#layout) binding(0) : memref<f32>
            %1 = memref.load %0[] : memref<f32>
            %2 = math.sin %1 : f32
            %3 = math.erfc %2 : f32
            memref.store %3, %0[] : memref<f32>
            return
          }
        }
      }
    }"""
    _, text = shrunk(ir, "math.erfc")
    assert "math.sin" not in text
    assert "export public @entry" in text
    assert "func.func @entry() {" in text
