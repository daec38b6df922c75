"""The `stress` command: its subcommands, and how it ends."""

import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from stress.cli import fuzz, gen, init, listing, minimize, replay, report, slowest, sweep
from stress.cli.console import Console, prepare_streams
from stress.cli.status import USAGE
from stress.errors import StressError

_ONCE = ("--input", "--gen", "--ref", "--checker", "--validator", "--samples", "--case")


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of a flag that is given twice, typer would keep the last and silently drop the first."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag in _ONCE:
            if sum(flag in parameter.opts for parameter in given) > 1:
                remedy = "Keep one, and run the command again for the other."
                raise StressError(f"{flag} is given more than once", remedy)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer would put brackets of its own around an argument's."""
        arguments = [p.metavar or "" for p in self.params if p.param_type_name == "argument"]
        return [*arguments, "[OPTIONS]"]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError) as error:  # Typer would exit with 1, without a word
            raise RuntimeError("a pipe was closed") from error


app = typer.Typer(
    name="stress",
    help="Find the smallest input on which a competitive-programming solution fails.",
    epilog="Start with: stress fuzz mine.py --ref brute.py --input 'n:1..2e5; a[n]:-1e9..1e9'",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # formats are full of square brackets
    context_settings={"help_option_names": ["-h", "--help"]},
)
_WORDS = (
    "PROBLEM is a bundled name or number, or a folder with a problem.toml; with --input there is "
    "none. A SOLVER is a source file, an executable, or a command in quotes."
)
for _module in (fuzz, replay, minimize, report, slowest, sweep):
    app.command(_module.__name__.rpartition(".")[2], cls=_Command, epilog=_WORDS)(_module.command)
app.command("gen", cls=_Command, epilog=_WORDS.partition(" A ")[0])(gen.command)
app.command("init", cls=_Command)(init.command)
app.command("list", cls=_Command)(listing.command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"stress {version('stress-solvers')}")
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    prepare_streams()
    try:
        app(prog_name="stress")
    except StressError as error:
        Console().error(error)
        sys.exit(USAGE)
