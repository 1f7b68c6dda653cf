"""Made-up verdicts in any number, for lists and counts. The same arguments give the same rows."""

import random
from datetime import UTC, datetime, timedelta

from bot.diagnosis.component import component_labels
from bot.diagnosis.signatures import built_in_signatures
from bot.model.status import Status

START = datetime(2024, 1, 1, tzinfo=UTC)


def made_up_verdicts(count, repository="acme/many", private=False):
    chance = random.Random(count)
    components, signatures = [None, *component_labels()], [None, *(one.id for one in built_in_signatures())]

    def skewed(values):
        return values[int(len(values) * chance.random() ** 3)]

    return [
        {
            "repository": repository,
            "number": number,
            "title": f"Model {number} of {repository} does not compile",
            "state": chance.choice(["open", "open", "closed"]),
            "private": private,
            "posted": True,
            "status": skewed(list(Status)).value,
            "component": skewed(components),
            "signature": skewed(signatures),
            "fingerprint": f"v1 error: failed to legalize '{repository}.op{skewed(range(count // 2))}'",
            "compiler": "3.14.0",
            "has_reproducer": True,
            "triaged_at": START + timedelta(minutes=number // 4),  # with ties, which paging must get past
            "checked_at": START,
            "memory": {},
        }
        for number in range(1, count + 1)
    ]
