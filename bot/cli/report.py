"""The weekly report."""

import click


@click.command()
@click.argument("repository", metavar="OWNER/REPO")
@click.option("--since", default="7d", show_default=True, metavar="PERIOD", help="Such as 36h, 2w or 2026-01-31.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of Markdown.")
@click.option("--from-comments", is_flag=True, help="Read the bot's comments on GitHub, where the Action keeps them.")
def report(repository: str, since: str, as_json: bool, from_comments: bool) -> None:
    """Print what needs a person: fixed issues, regressions, groups, long waits. Nothing is posted."""
    import json
    from datetime import UTC, datetime

    from bot.action.report import report_from_comments
    from bot.comment.synopsis import json_value
    from bot.errors import TriageError
    from bot.github.weekly_report import as_markdown, start_of, weekly_report
    from bot.settings import load_settings
    from bot.store.database import open_database
    from bot.store.listings import Listings
    from bot.store.weekly import Weekly
    from bot.tasks.events import repository_name

    settings, name = load_settings(), repository_name(repository)
    start_of(since, datetime.now(UTC))
    if from_comments:
        values = report_from_comments(settings, name, since)
    else:
        listings = Listings(open_database(settings), with_private=True)
        if not Weekly(listings, name, 1).is_known():
            raise TriageError(
                f"the database has no verdict on {name}: set DATABASE_URL to the service's, "
                "or for the Action add --from-comments"
            )
        values = weekly_report(listings, name, since)
    click.echo(json.dumps(values, indent=2, default=json_value) if as_json else as_markdown(values, settings).rstrip())
