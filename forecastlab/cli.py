"""The `forecastlab` command."""

import io
import runpy
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from threadpoolctl import threadpool_limits

from forecastlab.core.checks import InputError
from forecastlab.core.ranking.standings import SKIPS
from forecastlab.core.scores import RULES
from forecastlab.export import terminal
from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.review import Review
from forecastlab.records.corrections import AmbiguityError, Corrections, given
from forecastlab.records.reading import limits, recipe
from forecastlab.records.reading.reader import attempt
from forecastlab.records.table import ForecastTable
from forecastlab.server.dashboard_folder import DASHBOARD
from forecastlab.server.machine import limits_alone

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(invoke_without_command=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on; 0.0.0.0 lets others in.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help="Port to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="forecastlab")
@click.pass_context
def main(context: click.Context, host: str, port: int, no_browser: bool) -> None:
    """Serve the forecastlab dashboard, score a file, or export a static site."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows gives redirected output a code page that lacks most letters
    if context.invoked_subcommand is None:
        options = [f"--server.address={host}", f"--server.port={port}", f"--server.headless={no_browser}"]
        # On every interface, Streamlit's own welcome asks an outside service for this machine's public address.
        options.append("--logger.hideWelcomeMessage=true")
        click.echo(f"Starting forecastlab at http://{host.replace('0.0.0.0', 'localhost')}:{port} (Ctrl+C stops it)")
        sys.argv = ["streamlit", "run", str(DASHBOARD / "app.py"), *options]
        runpy.run_module("streamlit", run_name="__main__")


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--live", default="", metavar="URL", help="A running forecastlab, to link to for what needs a server.")
@click.option("--address", default="", metavar="URL", help="Where the site will be, so that chats find its pictures.")
def export(folder: Path, live: str, address: str) -> None:
    """Write the lab as a static site in FOLDER, which must be new, empty or an earlier export."""
    from forecastlab.export.site import export_site  # loads every view

    threadpool_limits(1)
    try:
        size = export_site(folder, live, address)
    except (InputError, OSError) as error:
        raise click.ClickException(terminal.printable(str(error))) from None
    click.echo(f"Wrote {size / 1e6:.1f} MB. Open {folder / 'index.html'}")


def _correction_options(command: Callable[..., None]) -> Callable[..., None]:
    for correction in reversed(fields(Corrections)):
        about = correction.metadata
        command = click.option(
            f"--{correction.name.replace('_', '-')}",
            type=click.Choice(about["choices"]) if about["choices"] else about["type"],
            metavar="COLUMN" if about["column"] else None,
            multiple=about["multiple"],
            help=f"{about['help']} May be repeated." if about["multiple"] else about["help"],
        )(command)
    return command


def _read(files: list[Path], said: Corrections) -> ForecastTable:
    """A question ends in this very command, with the proposed reading in place of its corrections."""
    tried, context = attempt(files[0], files[1] if files[1:] else None, said), click.get_current_context()
    typed = {
        option.opts[0].removeprefix("--"): context.params[option.name]
        for option in context.command.params
        if isinstance(option, click.Option) and option.name and option.name not in vars(said)
        if context.get_parameter_source(option.name) == click.core.ParameterSource.COMMANDLINE
    }
    options = given(tried.proposal) | typed
    return tried.table(recipe.as_command([*map(str, files)], options, windows=sys.platform == "win32"))


@main.command()
@click.argument("file", type=EXISTING_FILE)
@click.argument("outcomes", type=EXISTING_FILE, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the whole leaderboard and the rows set aside as JSON.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), metavar="REPORT", help="Also write a report.")
@click.option(
    "--rule", type=click.Choice(list(RULES)), default="brier", show_default=True, help="The score to rank by."
)
@click.option(
    "--at",
    metavar="MOMENT",
    help="Which forecasts count: average, latest, first, or a lead time such as 7d. By default they are averaged "
    "over time where the file has the dates, and otherwise the latest counts.",
)
@click.option(
    "--skips",
    type=click.Choice(SKIPS),
    default="adjust",
    show_default=True,
    help="Adjust for the difficulty of the questions answered, or count a skip as the average score.",
)
@click.option(
    "--min-questions", type=int, help="Shared answers needed to be ranked. By default, half the usual number."
)
@click.option("--person", metavar="NAME", help="Print one forecaster's results in place of the leaderboard.")
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help='Break scores down by a column, "month", "year" or "lead time". May be repeated. By default, any group.',
)
@click.option("--seed", default=0, show_default=True, help="Seed for the random draws.")
@_correction_options
def score(
    file: Path,
    outcomes: Path | None,
    as_json: bool,
    html: Path | None,
    rule: str,
    at: str | None,
    skips: str,
    min_questions: int | None,
    person: str | None,
    by: tuple[str, ...],
    seed: int,
    **corrections: Any,
) -> None:
    """Score the forecasts in FILE, with their outcomes in it or in OUTCOMES.

    The options from --layout on correct how the file is read.
    """
    threadpool_limits(1)  # the matrices are small, and threads that fight over busy cores are many times slower
    try:
        if html and html.exists() and any(map(html.samefile, filter(None, (file, outcomes)))):
            raise InputError(f"The report must not replace a file that it is made from; got {html}.")
        with limits.applied(limits_alone()):
            table = _read([file, outcomes] if outcomes else [file], Corrections(**corrections))
        review = Review.of(table, Terms(rule, at, skips, min_questions), seed)
        by = by or (("group",) if "group" in review.table.history else ())
        output = terminal.as_json(review, by) if as_json else [terminal.as_text(review, by, person)]
        if html:
            from forecastlab.export.web_page import render  # loads Plotly

            html.write_text(render(review, file.name), encoding="utf-8")
    except (InputError, OSError) as error:
        lines = str(error).split("\n") if isinstance(error, AmbiguityError) else [str(error)]
        raise click.ClickException("\n".join(map(terminal.printable, lines))) from None
    if as_json:
        for warning in review.table.warnings:
            click.echo(terminal.printable(warning), err=True)
    for piece in output:
        click.echo(piece, nl=False)
    click.echo()
