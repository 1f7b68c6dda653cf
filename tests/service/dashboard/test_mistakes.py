import pytest

from bot.model.status import Status


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/issues/", "/issues"),
        ("/Groups/", "/groups"),
        ("/ISSUES?Status=FIXED", "/issues?status=fixed"),
        ("/issues?status=needs+reproducer", "/issues?status=needs-reproducer"),
        ("/issues?status=triage:+not_reproduced&q=+&state=", "/issues?status=not-reproduced"),
        ("/issues?component=Codegen/LLVM&state=Closed", "/issues?component=codegen-cpu&state=closed"),
        ("/issues?signature=SCATTER", "/issues?signature=scatter"),
        ("/issues?status=fixed&utm_source=chat&fbclid=1&ref=mail&endpoint=x&_external=1", "/issues?status=fixed"),
        ("/groups?utm_campaign=weekly", "/groups"),
        ("/issues/150", "/issues/acme/many/150"),
        ("/issues/Acme/Widget/1/", "/issues/acme/widget/1"),
    ],
)
def test_what_can_mean_only_one_thing_is_accepted(site, typed, meant):
    assert site.get(typed).status_code == 200
    assert site.get(f"/api{typed}").json() == site.get(f"/api{meant}").json()


@pytest.mark.parametrize(
    ("path", "code", "says", "choice"),
    [
        ("/issue", 404, "Did you mean", "/groups"),
        ("/issues/acme/widget", 404, "There is no page", "/issues/OWNER/REPO/NUMBER"),
        ("/Issues/%0a", 404, "There is no page", "/groups"),
        ("/report/wating", 404, "Did you mean “waiting”?", "closable"),
        ("/issues/3", 404, "Several repositories", "acme/widget#3"),
        ("/issues/999", 404, "No verdict on this issue", "/issues"),
        ("/issues?status=reprodced", 400, "Did you mean “reproduced”?", "needs-reproducer"),
        ("/issues?stauts=fixed", 400, "Did you mean “status”?", "component"),
        ("/issues?component=compiler/dialects", 400, "several components", "stream"),
        ("/issues?signature=scater", 400, "Did you mean “scatter”?", "sitofp"),
        ("/nightly?q=scatter", 400, "no parameter “q”", "after"),
    ],
)
def test_the_rest_is_refused_with_the_choices(site, path, code, says, choice):
    page, data = site.get(path), site.get(f"/api{path}")
    assert (page.status_code, data.status_code) == (code, code)
    assert says in page.text and says in data.json()["error"]
    assert f"{choice}<" in page.text and choice in [one.removeprefix("/api") for one in data.json()["choices"]]
    assert 'role="search"' in page.text and "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "secret" not in page.text + data.text


def test_every_status_is_offered_and_two_at_once_are_refused(site):
    assert site.get("/api/issues?status=x").json()["choices"] == list(Status)
    assert "given twice" in site.get("/api/issues?status=fixed&status=reproduced").json()["error"]


def test_an_address_stays_text_and_never_leads_to_another_host(site):
    assert "<b>x" not in site.get("/<b>x").text + site.get("/issues?<b>x=1").text + site.get("/issues?state=<b>x").text
    assert site.get("/Issues/x").url.startswith(site.url)
