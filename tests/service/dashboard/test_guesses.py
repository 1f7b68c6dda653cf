"""Guessing the dashboard's password."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from bot.service.dashboard.access import MAX_FROM_ALL, MAX_FROM_ONE_CLIENT, WINDOW_SECONDS, Guesses, client_of
from tests.support.service import service_for

PASSWORD = "a password of some length"


def test_guesses_are_limited_across_processes_and_logged_and_shut_nobody_else_out(github, tmp_path):
    with service_for(github, tmp_path, TRIAGE_DASHBOARD_PASSWORD=PASSWORD, WEB_CONCURRENCY="3") as service:
        service.start("serve", "--no-worker")
        service.wait_for_web()

        def get(password, client):
            """As a proxy on this machine would pass it on."""
            auth, headers = password and ("anyone", password), {"X-Forwarded-For": client}
            return requests.get(service.url + "/api/issues", auth=auth, headers=headers, timeout=30)

        def guess(clients):
            with ThreadPoolExecutor(12) as pool:
                return Counter(pool.map(lambda client: get("my guess", client).status_code, clients))

        guesser, maintainer = "203.0.113.1", "203.0.113.2"
        answers = guess(f"198.51.100.{made_up}, {guesser}" for made_up in range(60))
        assert answers == {401: MAX_FROM_ONE_CLIENT, 429: 60 - MAX_FROM_ONE_CLIENT}
        refused = get(PASSWORD, guesser)
        assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= WINDOW_SECONDS
        assert len(service.logged("wrong dashboard password", client=guesser)) == MAX_FROM_ONE_CLIENT
        assert get(PASSWORD, maintainer).ok

        assert guess(f"198.51.100.{host}" for host in range(120))[401] == MAX_FROM_ALL - MAX_FROM_ONE_CLIENT
        assert get(PASSWORD, maintainer).ok and get(None, guesser).ok and service.health() == 200
        assert "my guess" not in service.log_path.read_text()


def test_a_right_password_gives_no_new_guesses_and_the_next_window_does():
    guesses = Guesses()
    for _ in range(MAX_FROM_ONE_CLIENT):
        assert guesses.seconds_to_wait("client", True, now=1) == guesses.seconds_to_wait("client", False, now=1) == 0
    assert guesses.seconds_to_wait("client", True, now=WINDOW_SECONDS) == 1
    assert guesses.seconds_to_wait("client", True, now=WINDOW_SECONDS + 1) == 0


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("10.1.2.3", "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        ("10.1.2.3", "<b>\n", "10.1.2.3"),
        ("11.1.2.3", "192.0.2.1", "11.1.2.3"),
        ("::ffff:11.1.2.3", "192.0.2.1", "11.1.2.3"),
        ("::1", "2001:db8::7%text", "2001:db8::/64"),
        ("", "192.0.2.1", "unknown"),
    ],
)
def test_only_a_proxys_word_on_the_address_is_taken(peer, forwarded_for, client):
    assert client_of(peer, forwarded_for) == client
