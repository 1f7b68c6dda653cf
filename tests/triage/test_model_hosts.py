"""Downloads from Hugging Face, Google Cloud Storage and Azure, against stand-ins on loopback."""

import itertools
import json
import socket
import tracemalloc

import pytest
from requests_hardened.ip_filter import InvalidIPAddress, filter_host

from bot.comment.render import render_comment
from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.settings import MB, MODEL_HOSTS, Settings
from bot.store.caches import Downloads
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Web
from bot.triage.materials.large_files import LargeFiles
from bot.triage.materials.no_file import Why
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.direct import Direct
from tests.support.model_hosts import PRIVATE, PUBLIC, Answer
from tests.support.reports import SOLVE_ERROR, SOLVE_IR

IR = SOLVE_IR.encode()
LARGE = IR + b"// padding\n" * 200_000
HUB = "https://huggingface.co/org/model"
FILE = f"{HUB}/resolve/main/input.mlir"
CDN = "https://cas-bridge.xethub.hf.co/xet/0123?Signature=abc"
GOOGLE = "https://storage.googleapis.com/bucket/v1/input.mlir"
AZURE = "https://account.blob.core.windows.net/container/input.mlir"


@pytest.fixture
def settings(hosts):
    return Settings(triage_download_mb=1, triage_unpacked_mb=3)


@pytest.fixture
def collect(settings, engine):
    def collect(text, large_files=None):
        web = Web(settings, Downloads(engine), large_files=large_files)
        return collect_materials(read_report(linking(text)), web, settings.triage_unpacked_mb)

    return collect


def linking(text):
    return report("", error=SOLVE_ERROR, more=f"The input: {text}")


def contents(materials):
    return [input.file.content for input in materials.inputs]


def why(materials):
    assert not materials.inputs
    return [entry.reason.why for entry in materials.unfetched]


def endless():
    return itertools.repeat(b"x" * 65536)


def test_a_file_on_the_hub_is_compiled_and_its_script_fetches_it_from_there(hosts, bench, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    hosts.public.pages = {FILE: Answer(status=302, headers={"Location": CDN, "Set-Cookie": "a=b"}), CDN: IR}
    triage = triaged(bench, linking(f"{HUB}/blob/main/input.mlir"))
    assert (triage.status, triage.case.reproducer.input.origin.url) == ("reproduced", FILE)
    assert hosts.public.urls == [FILE, CDN]
    assert not any({"Authorization", "Cookie"} & set(headers) for _, headers in hosts.public.requests)


@pytest.mark.parametrize(
    ("link", "address"),
    [
        (f"{FILE}?download=true", FILE),
        ("http://hf.co/org/model/raw/main/input.mlir", FILE),
        ("hf://org/model/input.mlir", FILE),
        ("hf://datasets/org/d@v2/a/input.mlir", "https://huggingface.co/datasets/org/d/resolve/v2/a/input.mlir"),
        (f"{HUB}/blob/refs/pr/3/input.mlir#L4", f"{HUB}/resolve/refs%2Fpr%2F3/input.mlir"),
        ("https://huggingface.co/gpt2/blob/main/input.mlir", "https://huggingface.co/gpt2/resolve/main/input.mlir"),
        ("gs://bucket/v1/input.mlir", GOOGLE),
        ("https://storage.cloud.google.com/bucket/v1/input.mlir?authuser=1", GOOGLE),
        ("https://bucket.storage.googleapis.com/v1/input.mlir", GOOGLE),
        ("https://console.cloud.google.com/storage/browser/_details/bucket/v1/input.mlir;tab=live_object", GOOGLE),
        (f"{GOOGLE}?generation=17&X-Goog-Signature=0123456789abcdef", f"{GOOGLE}?generation=17"),
        (f"{AZURE}?sv=2024-11-04&sp=r&sig=c2VjcmV0c2VjcmV0%3D", AZURE),
        ("abfss://container@account.dfs.core.windows.net/input.mlir", AZURE),
    ],
)
def test_each_form_of_a_link_is_fetched_from_its_public_address(link, address, hosts, collect):
    hosts.public.pages = {address: IR}
    [input] = collect(link).inputs
    assert (input.file.name, input.file.origin.url, hosts.public.urls) == ("input.mlir", address, [address])


def listing(*paths):
    return json.dumps([{"type": "directory", "path": "a"}, *({"type": "file", "path": p} for p in paths)]).encode()


@pytest.mark.parametrize(
    ("link", "paths", "taken"),
    [
        (HUB, ["README.md", "model.safetensors", "a/my ir.mlir"], "a/my%20ir.mlir"),
        (f"{HUB}/tree/main", ["other.mlir", "a/input.mlir"], "a/input.mlir"),
        (HUB, ["one.mlir", "two.mlir"], None),
        (HUB, ["onnx/model.onnx"], None),
    ],
)
def test_a_repositorys_page_gives_the_named_or_the_only_input(link, paths, taken, hosts, collect):
    hosts.public.pages = {"https://huggingface.co/api/models/org/model/tree/main?recursive=true": listing(*paths)}
    hosts.public.pages[f"{HUB}/resolve/main/{taken}"] = IR
    materials = collect(link)
    if taken:
        assert [input.file.origin.url for input in materials.inputs] == [f"{HUB}/resolve/main/{taken}"]
    else:
        assert (why(materials), len(hosts.public.urls)) == ([Why.FOLDER if paths[1:] else Why.NO_INPUT], 1)


def test_ordinary_links_are_neither_fetched_nor_named(hosts, bench):
    pages = ["docs/optimum/index", "blog/onnx", "papers/2401.00001", "org", "datasets/org", "org/model/discussions/3"]
    links = [HUB, "gs://bucket/models/", *(f"https://huggingface.co/{page}" for page in pages)]
    links += ["https://iree.dev/guides/", "https://github.com/iree-org/iree/issues/1", "https://apt.llvm.org/llvm.sh"]
    triage = triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR, more="See " + " and ".join(links)))
    assert (triage.status, triage.unread, hosts.public.connections) == ("reproduced", (), 0)


# Addresses that are not public.


@pytest.mark.parametrize(
    "pages",
    [{FILE: CDN}, {FILE: GOOGLE, GOOGLE: CDN}, {FILE: "https://github.com/o/r/files/1/input.mlir"}],
    ids=["first", "second", "to a host that the list names outright"],
)
def test_a_redirect_to_a_private_address_gets_no_connection(pages, hosts, collect):
    hosts.addresses = {"cas-bridge.xethub.hf.co": [PRIVATE], "github.com": [PRIVATE]}
    hosts.public.pages, hosts.private.pages = pages, {CDN: IR}
    assert why(collect(FILE)) == [Why.NOT_PUBLIC]
    assert (hosts.public.urls, hosts.private.connections) == (list(pages), 0)


@pytest.mark.parametrize("scheme", ["https", "http"])
@pytest.mark.parametrize("is_listed", [False, True])
def test_a_redirect_to_a_loopback_server_by_its_number_gets_none(scheme, is_listed, hosts, engine):
    settings = Settings(triage_download_hosts=("huggingface.co", PRIVATE)) if is_listed else Settings()
    hosts.public.pages = {FILE: f"{scheme}://{PRIVATE}:{hosts.private.server_port}/input.mlir"}
    materials = collect_materials(read_report(linking(FILE)), Web(settings, Downloads(engine)), 1)
    assert (why(materials), hosts.private.connections) == ([Why.NOT_PUBLIC if is_listed else Why.UNLISTED], 0)


def test_a_storage_account_with_a_private_address_gets_none(hosts, collect):
    hosts.addresses, hosts.private.pages = {"account.blob.core.windows.net": [PRIVATE]}, {AZURE: IR}
    assert (why(collect(AZURE)), hosts.private.connections) == ([Why.NOT_PUBLIC], 0)


def test_the_operator_may_list_that_account_by_its_name(hosts, engine):
    hosts.addresses, hosts.private.pages = {"account.blob.core.windows.net": [PRIVATE]}, {AZURE: IR}
    web = Web(Settings(triage_download_hosts=("account.blob.core.windows.net",)), Downloads(engine))
    assert contents(collect_materials(read_report(linking(AZURE)), web, 1)) == [IR]


def test_a_name_that_turns_private_after_its_check_is_not_looked_up_again(hosts, collect):
    hosts.addresses, hosts.public.pages = {"huggingface.co": [PUBLIC, PRIVATE]}, {FILE: IR}
    assert (contents(collect(FILE)), hosts.private.connections) == ([IR], 0)


def test_the_certificate_must_be_for_the_hosts_name(hosts, collect):
    elsewhere = "https://cdn.huggingface.co/input.mlir"  # listed, and not in the certificate
    hosts.public.pages = {FILE: elsewhere, elsewhere: IR}
    assert (why(collect(FILE)), hosts.public.urls) == ([Why.FOR_NOW], [FILE])


def is_public(address, monkeypatch):
    """Only classifies: the look-up is replaced, and nothing connects."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(family, 0, 0, "", (address, 443))])
    try:
        return bool(filter_host("host", 443, allow_loopback=False))
    except InvalidIPAddress:
        return False


def test_which_addresses_are_public(monkeypatch):
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 127.0.0.9 0.0.0.0 224.0.0.1 240.0.0.1"
    private += " ::1 :: fc00::1 fe80::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    public = ["11.0.0.1", "172.32.0.1", "2600::1"]
    assert [address for address in (*private.split(), *public) if is_public(address, monkeypatch)] == public


# Bodies and limits.


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Answer(endless()), Why.TOO_LARGE),
        (Answer(endless(), headers={"Content-Length": 10**12}), Why.TOO_LARGE),
        (Answer([IR], headers={"Content-Length": len(IR) + 50}), Why.FOR_NOW),
        (Answer([b"9999\r\n", IR], headers={"Transfer-Encoding": "chunked"}), Why.FOR_NOW),
        (Answer(endless(), 302, {"Location": "/gone"}), Why.DEAD),
        ("https://[garbled/", Why.FOR_NOW),
        (FILE.replace("https", "http"), Why.UNLISTED),
        (401, Why.PRIVATE),
        (403, Why.PRIVATE),
        (429, Why.FOR_NOW),
    ],
    ids=["endless", "huge", "cut", "cut chunk", "endless redirect", "garbled", "plain", "401", "403", "429"],
)
def test_a_bad_answer_ends_soon_and_leaves_no_input_and_no_copy(answer, expected, hosts, collect, engine):
    hosts.public.pages = {FILE: answer}
    assert why(collect(FILE)) == [expected]
    assert (hosts.public.sent < 30 * MB, Downloads(engine).get(FILE)) == (True, None)


def test_no_more_is_read_than_the_stated_length(hosts, collect):
    hosts.public.pages = {FILE: Answer(itertools.chain([IR], endless()), headers={"Content-Length": len(IR)})}
    assert contents(collect(FILE)) == [IR]


def test_an_endless_body_goes_to_disk_and_not_to_memory(hosts, engine):
    hosts.public.pages = {FILE: Answer(endless())}
    web = Web(Settings(triage_unpacked_mb=40), Downloads(engine), large_files=LargeFiles(is_asked=True))
    tracemalloc.start()
    materials = collect_materials(read_report(linking(FILE)), web, 40)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (why(materials), hosts.public.sent > 40 * MB, peak < 15 * MB) == ([Why.TOO_LARGE], True, True)


def test_large_files_share_one_allowance_and_get_no_copy(hosts, collect, engine):
    hosts.public.pages = {FILE: LARGE, GOOGLE: LARGE + b"\n"}
    Downloads(engine).put(FILE, GOOD_IR.encode())
    materials = collect(f"{FILE} {GOOGLE}", LargeFiles(is_asked=True))
    assert (contents(materials), [entry.link.url for entry in materials.unfetched]) == ([LARGE], [GOOGLE])
    assert Downloads(engine).get(FILE) is None


@pytest.mark.parametrize(
    ("link", "page", "status", "said"),
    [
        (FILE, LARGE, "inconclusive", "at 2 MB it passes the download limit of 1 MB (a maintainer's `/retest` takes"),
        (FILE, LARGE * 2, "inconclusive", "1 MB. `iree-ir-tool strip-data input.mlir -o stripped.mlir` leaves out"),
        (f"{HUB}/resolve/main/m.onnx", 401, "needs-reproducer", "`iree-import-onnx m.onnx --externalize-params"),
        (f"{AZURE}?sig=c2VjcmV0c2VjcmV0", 404, "needs-reproducer", "uses no link's access token. `iree-ir-tool"),
        (f"{HUB}/resolve/main/m.tflite", b"\0\0\0\0TFL3" + LARGE, "needs-reproducer", "`iree-import-tflite m.tflite"),
        ("s3://bucket/input.mlir", 404, "needs-reproducer", "files are not fetched from that host"),
    ],
    ids=["large", "too large", "private", "signed", "large and no input", "unlisted"],
)
def test_the_comment_says_why_and_what_to_do(link, page, status, said, hosts, bench):
    hosts.public.pages = {link: page}
    triage = triaged(bench, linking(link))
    assert (triage.status, triage.unread) == (status, ())
    assert said in render_comment(triage)
    assert "c2VjcmV0" not in render_comment(triage)


def test_beside_a_verdict_each_link_that_was_not_read_is_named(hosts, bench):
    theirs = Comment("other", "Same with my model: https://drive.google.com/file/d/1/m.mlir")
    body = report(SOLVE_IR, error=SOLVE_ERROR, more=f"The whole model: {HUB}/blob/main/whole.mlir").body
    comment = render_comment(triaged(bench, Issue("It fails", body, "reporter", (theirs,))))
    assert "**Not read:** `whole.mlir`: the link is dead; `m.mlir`: files are not fetched from that host" in comment


def test_only_a_maintainers_retest_takes_a_large_file_and_later_runs_keep_it(hosts, github, widget, engine):
    direct = Direct(github, engine, triage_download_mb=1, triage_download_hosts=MODEL_HOSTS, triage_follow_ups=False)
    hosts.public.pages = {FILE: LARGE, GOOGLE: LARGE + b"\n"}
    issue = widget.open("It does not compile", linking(FILE).body)
    for login, queue in (("reporter", "inconclusive"), ("maintainer", "reproduced")):
        issue.comment("/retest", login)
        direct.settle()
        assert issue.queue == [queue]

    direct.restart()
    issue.comment(f"This model fails too: {GOOGLE.replace('input', 'next')}", "reporter")
    hosts.public.pages[GOOGLE.replace("input", "next")] = LARGE + b"\n"
    direct.settle()
    assert issue.queue == ["reproduced"]
    assert "**Not read:** `next.mlir`: at 2 MB it passes the download limit" in issue.reports[0]
