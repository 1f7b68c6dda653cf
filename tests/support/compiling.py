"""Short ways for tests to reach a real compiler."""

from pathlib import Path

from bot.model.build import Release
from bot.model.files import File
from bot.model.run import Invocation
from bot.model.triage import Request
from bot.report.issue import Comment, Issue
from bot.triage.pipeline import triage_issue

ROOT = Path(__file__).parent.parent.parent
NEWEST = "3.14.0"
CPU = ("--iree-hal-target-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic")
GOOD_IR = """\
func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.addf %x, %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}
"""


def compiled(bench, ir, flags=CPU, version=NEWEST, name="input.mlir", tool="iree-compile"):
    compiler = bench.compilers.get(Release(version))
    return bench.run(compiler, Invocation(tool, tuple(flags), File(name, ir.encode())))


def report(ir, flags=CPU, error="", version="", more="", title="It does not compile", comments=()):
    parts = [
        f"```mlir\n{ir}```" * bool(ir),
        f"```\niree-compile input.mlir {' '.join(flags)} -o out.vmfb\n```",
        f"```\ninput.mlir:2:8: error: {error}\n```" * bool(error),
        f"iree-base-compiler=={version}" * bool(version),
        more,
    ]
    return Issue(title, "\n\n".join(filter(None, parts)), "reporter", tuple(Comment(*one) for one in comments))


def triaged(bench, issue, compiler=NEWEST, **request):
    return triage_issue(issue, bench, Request(compiler, **request))


def sample(signature):
    return (ROOT / "tests" / "signatures" / signature / "input.mlir").read_text()
