from datetime import timedelta

import pytest
import requests
from hypothesis import HealthCheck, given, strategies
from hypothesis import settings as hypothesis_settings

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.runtime_log import read_status
from bot.service.dashboard.search import MAX_PASTE_BYTES
from bot.store.full_text import words_of
from bot.store.issue_erasure import erase
from bot.store.repositories import Repositories
from bot.store.tables import verdicts
from bot.store.verdicts import Verdicts
from tests.support.verdicts import START, made_up_verdicts

LOGS = {
    "The size of a pad crashes": """\
pad.mlir:6:11: error: failed to legalize operation 'arith.sitofp' that was explicitly marked illegal
  %real = arith.sitofp %count : i64 to f32
          ^
// -----// IR Dump After ConversionPass Failed (iree-vm-conversion) //----- //""",
    "Sorting needs 32768 bytes": """\
sort.mlir:1:1: error: 'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 80000 bytes
func.func @argsort(%keys: tensor<2x20000xf32>) {
^""",
    "Slicing “goes” wrong on the Übermodell": """\
m.mlir:5:10: error: expected type to be 'tensor<2x7xf32>' or a rank-reduced version. (size mismatch)
  %top = tensor.extract_slice %padded[0, 0] [1, 3] [1, 1] : tensor<1x3xf32> to tensor<3xf32>
         ^
m.mlir:5:10: note: see current operation: %3 = "tensor.extract_slice"(%2) : (tensor<6x7xf32>) -> tensor<7x3xf32>""",
    "Index vectors": """\
Please report issues to https://github.com/iree-org/iree/issues and include the crash backtrace.
Stack dump:
0.\tProgram arguments: iree-opt repro.mlir
 #0 0x05471d48 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) Signals.cpp:0:0
 #1 0x0552b4b8 mlir::FloatType::getWidth() BuiltinTypeInterfaces.cpp:0:0
 #2 0x05579e3b mlir::Type::getIntOrFloatBitWidth() const Types.cpp:0:0""",
}
PAD, SORT, SLICE, CRASH = LOGS.values()


@pytest.fixture
def settings(any_database):
    return any_database


@pytest.fixture
def find(engine, pages):
    def row(number, title, log, **more):
        failure, [blank] = read_failure(log), made_up_verdicts(2, "acme/widget")[:1]
        own = {"number": number, "title": title, "fingerprint": fingerprint(failure), "words": words_of([failure])}
        usual = {"state": "open", "status": "reproduced", "triaged_at": START - timedelta(days=9 - number)}
        return blank | own | usual | more

    rows = [row(number, *issue) for number, issue in enumerate(LOGS.items(), 1)]
    rows += [row(5, "Again", PAD, state="closed", status="fixed", component="vm")]
    rows += [row(1, "A secret pad", PAD, repository="acme/secret", private=True)]
    with engine.begin() as connection:
        connection.execute(verdicts.insert(), rows)

    def find(query, **filters):
        answer = pages.get("/api/issues", query_string={"q": query} | filters)
        assert answer.status_code == 200 and not any(issue["private"] for issue in answer.json["issues"])
        return [issue["number"] for issue in answer.json["issues"]]

    return find


def test_words_operations_passes_and_numbers(find):
    expected = {
        "PAD crash": [1],
        "Übermodell goes": [3],
        "stack allocation": [2],
        "arith.sitofp": [5, 1],
        "sitofp": [5, 1],
        "sitofp.arith nowhere": [],
        "iree-vm-conversion": [5, 1],
        "--iree-vm-conversion": [5, 1],
        "ConversionPass": [5, 1],
        "FloatType::getWidth": [4],
        "itof": [5, 1],
        "conv": [5, 1],
        "IntOrFloat": [4],
        "übermod": [3],
        "exceeding": [2],
        "3": [3],
        " #1 ": [1],
        "Acme/Widget#2": [2],
        "acme/secret#1": [],
        "https://github.com/acme/widget/issues/4#issuecomment-1": [4],
        "32768": [2],
        "9999999999": [],
        "secret": [],
        "?!": [],
    }
    assert {query: find(query) for query in expected} == expected
    assert find("sitofp", state="open") == find("sitofp", status="Reproduced") == [1]
    assert find("sitofp", component="vm", status="fixed") == [5] and find("#5", state="open") == []


def test_a_pasted_error_finds_its_fingerprint_whatever_became_of_its_lines(find, pages):
    for log, expected in ((PAD, [5, 1]), (SORT, [2]), (SLICE, [3]), (CRASH, [4])):
        theirs = log.replace(".mlir:", "_of_mine.mlir:1").replace("80000", "96000").replace("0x05", "0x7f05")
        for pasted in (theirs, theirs.replace("\n", "\r\n"), theirs.replace("\n", " "), " ".join(theirs.split())):
            assert find(pasted) == expected, pasted
            assert pages.get("/api/issues", query_string={"q": pasted}).json["search"]["read_as"] == "error"
    assert find(SLICE.partition("\n")[0].replace("2x7", "9")) == [3], "without the note that names the operation"
    assert find(PAD.replace("sitofp", "uitofp")) == []


def test_the_index_follows_edits_privacy_and_removal(find, engine):
    store = Verdicts(engine)
    store.update("acme/widget", 2, title="Ranking", state="closed")
    erase(store.engine, "acme/widget", 5, is_gone=True)
    assert (find("sorting"), find("ranking", state="closed"), find("sitofp")) == ([], [2], [1])
    Repositories(store.engine).set_private("acme/widget", True)
    assert find("ranking") == find("#2") == find(PAD) == []


def test_paging_gives_each_match_once(engine, pages):
    rows, numbers, after = made_up_verdicts(120), [], ""
    with engine.begin() as connection:
        connection.execute(verdicts.insert(), rows)
    while after is not None:
        page = pages.get("/api/issues", query_string={"q": "compiles", "state": "open", "after": after}).json
        numbers, after = numbers + [issue["number"] for issue in page["issues"]], page["next"]
    assert numbers == [row["number"] for row in reversed(rows) if row["state"] == "open"]


def test_any_query_stays_text(find, pages):
    pieces = ['"', "'", "*", "(", ")", " OR ", " NOT ", "NEAR", "keys:", "&", "|", "!", ":*", "\\", "%", "_", "<i>"]
    pieces += ["\0", "pad", "secret", "private310", "error: ", "\n", "²", "\u0301", "#1", "--", " "]

    @hypothesis_settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(strategies.lists(strategies.sampled_from(pieces), max_size=8).map("".join))
    def check(query):
        find(query)
        assert "<i>" not in pages.get("/issues", query_string={"q": query}).text

    check()
    assert find("pad OR sorting") == find("size%crashes") == find("%") == find("_") == []


LINKING = """\
Linking failed; escaped command line returned exit code 256:

iree-lld -flavor gnu -o /tmp/m-1f2e.so /tmp/m-9a.o

iree-lld: error: undefined symbol: acosf
>>> referenced by m.mlir:3
>>>               /tmp/m-9a.o:(main_dispatch_0_elementwise_4_f32)
m.mlir:3:8: error: failed to link executable and generate target dylib"""
FAULT = """\
EXEC @main
runtime/src/iree/hal/buffer.c:581: OUT_OF_RANGE; attempted to access an address outside of the valid buffer range
[ 0] bytecode module.main:412 m.mlir:1:1"""
WRONG = "EXEC @main\nresult[0]: hal.buffer_view\n2x2xf32=[1 nan][-3.5 4E+07]"


def test_errors_of_the_linker_and_the_runtime_and_wrong_results_are_found(engine, pages):
    wrong = Failure(Kind.WRONG, "", got=("2x2xf32=1 nan -3.5 4E+07",))
    failures = read_failure(LINKING), read_failure(LINKING.replace("m.mlir", "n.mlir")), read_status(FAULT), wrong
    with engine.begin() as connection:
        rows = zip(made_up_verdicts(4), failures, strict=True)
        connection.execute(verdicts.insert(), [row | {"words": words_of([failure])} for row, failure in rows])
    for log, expected in ((LINKING, [2, 1]), (FAULT, [3]), (WRONG, [4]), (WRONG.replace("nan", "2"), [])):
        for pasted in (log, log.replace("\n", " "), log.replace("\n", "")):
            found = pages.search(pasted)
            assert (found["search"]["read_as"], [one["number"] for one in found["issues"]]) == ("error", expected)


def test_a_long_log_is_read_whole_and_leads_to_a_short_address(find, pages):
    noise = "".join(f"[{step}/9000] Building layer_{step}.o\n" for step in range(9000))
    log = f"{noise}$ iree-compile pad.mlir\n{PAD}\n{noise}$ iree-compile sort.mlir\n{SORT}\n"
    for pasted in (log, log.replace("\n", " ")):
        found = pages.search(pasted)
        assert [one["number"] for one in found["issues"]] == [5, 2, 1] and len(found["filter"]["q"]) < 300
    assert pages.search(noise + PAD.replace("sitofp", "uitofp"))["total"] == 0


def test_matches_are_counted_and_marked(find, pages):
    shown = pages.show("/issues?q=sort+alloc")
    assert "<mark>Sort</mark>ing" in shown.html and "<mark>alloc</mark>ation" in shown.html
    counted = pages.show("/issues?q=sitofp").json
    assert (counted["total"], counted["facets"]["queue"]) == (2, {"fixed": 1, "reproduced": 1})


def test_the_limits_are_stated(site):
    for text, code, limit in (("x" * MAX_PASTE_BYTES, 413, "4 MB"), (" ".join(map(str, range(41))), 400, "40 words")):
        answer = requests.post(f"{site.url}/api/issues", {"q": text}, timeout=30)
        assert answer.status_code == code and limit in answer.json()["error"]


def test_a_real_verdict_is_found_by_its_pass_and_its_own_log(site):
    def find(query, password=None):
        return [(one["repository"], one["number"]) for one in site.every("/api/issues", "issues", password, q=query)]

    assert find("iree-stablehlo-to-iree-input") == [("acme/widget", 1)]
    assert ("acme/secret", 1) in find("iree-stablehlo-to-iree-input", site.password)
    assert find(site.get("/issues/acme/widget/1/runs/0.log").text[:4000]) == [("acme/widget", n) for n in (3, 1)]
