"""The `forecastlab` command."""

import sys

import click

from forecastlab.dashboard_folder import DASHBOARD


@click.group(invoke_without_command=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on; 0.0.0.0 lets others in.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535), help="Port to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="forecastlab")
@click.pass_context
def main(context: click.Context, host: str, port: int, no_browser: bool) -> None:
    """Serve the forecastlab dashboard, or score a file."""
    if context.invoked_subcommand is None:
        from streamlit.web import cli as streamlit_cli  # slow to import, and only serving needs it

        options = [f"--server.address={host}", f"--server.port={port}", f"--server.headless={no_browser}"]
        sys.argv = ["streamlit", "run", str(DASHBOARD / "app.py"), *options]
        streamlit_cli.main()
