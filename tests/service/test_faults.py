import pytest

from tests.support.fault_run import fault_run


@pytest.mark.slow
def test_nothing_is_lost_or_doubled_under_fire(database, tmp_path):
    outcome = fault_run(tmp_path, database, deliveries=16, kills=2)
    assert outcome.wrong == [] and outcome.counts["parked"] == 0
    assert outcome.counts["calls spoiled"] > 0 and outcome.counts["issues"] > 5
