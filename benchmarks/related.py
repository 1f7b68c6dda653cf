"""A look-up of related issues among 25,000 against one among 2,500.

python -m benchmarks.related    # also on PostgreSQL when TRIAGE_TEST_POSTGRES is set
"""

import random
import statistics
import tempfile
import time

from sqlalchemy import text

from bot.report.issue import Issue
from bot.report.report import read_report
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.related import backfill, find_related
from tests.support.postgres import DATABASES, empty_database

SIZES = (2_500, 25_000)
LOOK_UPS = 200
ERRORS = ["failed to legalize operation '{}'", "'{}' op failed to distribute", "operand #0 does not dominate this use"]


def issue(number, chance):
    """As in real issues, a few operations and words are very common and most are rare."""
    operation = f"dialect.op{int(chance.paretovariate(0.4))}"
    title = " ".join(f"word{int(chance.paretovariate(0.3))}" for _ in range(6))
    body = (
        f"```\niree-compile m.mlir --iree-hal-target-backends={chance.choice(['cuda', 'rocm', 'llvm-cpu'])}\n"
        f"m.mlir:1:1: error: {chance.choice(ERRORS).format(operation)}\n"
        f"  %0 = {operation} %x : tensor<4x{chance.choice(['f32', 'f16', 'i8'])}>\n```"
    )
    return Issue(title, body, repository="o/r", number=number)


def median_look_up(engine):
    chance, seconds = random.Random(2), []
    for number in range(LOOK_UPS):
        report = read_report(issue(100_000 + number, chance))
        failure, start = report.failure, time.perf_counter()
        find_related(engine, report, failure, RepositoryConfig())
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def measure(name):
    with tempfile.TemporaryDirectory() as folder, empty_database(name) as selecting:
        engine = open_database(Settings(triage_data_dir=folder, database_url=selecting.get("DATABASE_URL")))
        chance, indexed, medians = random.Random(1), 0, []
        for size in SIZES:
            indexed += backfill(engine, (issue(number + 1, chance) for number in range(indexed, size)))
            with engine.begin() as connection:
                connection.execute(text("ANALYZE"))
            medians.append(median_look_up(engine))
        engine.dispose()
    print(f"| {name} | {medians[0] * 1000:.1f} ms | {medians[1] * 1000:.1f} ms | {medians[1] / medians[0]:.2f} |")


def main():
    print("| Database | 2,500 issues | 25,000 issues | Ratio |\n|---|---|---|---|")
    for name in DATABASES:
        measure(name)


if __name__ == "__main__":
    main()
