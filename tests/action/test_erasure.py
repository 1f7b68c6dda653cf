from sqlalchemy import create_engine

from tests.support.reports import FAILING, NO_INPUT, SOLVE_IR, fenced, solve
from tests.support.traces import holds, tables_with

MARKER = "Zqxplanted"


def test_a_closed_issues_comment_loses_what_was_removed(runner):
    edited = runner.repository.open(*solve(name=MARKER))
    runner.answer()
    deleted = runner.repository.open(*NO_INPUT)
    source = deleted.comment(fenced(SOLVE_IR.replace("@solve", f"@{MARKER}")), by="reporter")
    runner.answer()
    assert holds(edited.reports, MARKER) and holds(deleted.reports, MARKER)
    edited.state = deleted.state = "closed"
    edited.edit(FAILING[1])
    runner.answer()
    deleted.delete_comment(source)
    runner.answer()
    assert len(edited.reports) == 1 and not holds(edited.reports, MARKER) and deleted.reports == []


def test_the_next_sweep_drops_it_from_the_index_and_from_neighbours(runner):
    deleted, retitled = (runner.repository.open(f"{MARKER} solve fails", FAILING[1], announce=False) for _ in range(2))
    neighbour = runner.repository.open(*FAILING)
    runner.answer()
    runner.run("schedule")
    assert holds(neighbour.reports, MARKER) and holds(runner.history.read_bytes(), MARKER)
    deleted.delete()
    retitled.retitle(FAILING[0])
    assert runner.run("schedule").exit_code == 0
    assert len(neighbour.reports) == 1 and not holds(neighbour.reports, MARKER)
    assert tables_with(create_engine(f"sqlite:///{runner.history}"), MARKER) == []
    assert not holds(runner.history.read_bytes(), MARKER)
