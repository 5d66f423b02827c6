"""The `cbow` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cbow_course.commands import (
    analogy,
    bench,
    build,
    doctor,
    evaluate,
    grade,
    init,
    lab,
    reset,
    similar,
    train,
    update,
)
from cbow_course.language import _, current, of_folder, speaking, translate_argparse
from cbow_course.support.errors import BadInput
from cbow_course.support.os_errors import explain

COMMANDS = (init, lab, grade, update, reset, doctor, train, similar, analogy, evaluate, bench, build)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack ✓ or Chinese
    # For Jupyter, jsonschema would spend seconds on this optional grammar of IRIs, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    translate_argparse()
    parser = argparse.ArgumentParser(prog="cbow", description=_("A course on word2vec's CBOW model."))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        about = _(str(module.__doc__))
        command = commands.add_parser(name, help=about, description=about)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(lab.with_folder(sys.argv[1:] if argv is None else argv))
    with speaking(_language(args)):
        return _run(args)


def _language(args: argparse.Namespace) -> str:
    """The one that is asked for, or else that of the folder which the command works on."""
    if chosen := getattr(args, "language", None):
        return chosen
    return of_folder(args.folder) if isinstance(getattr(args, "folder", None), Path) else current()


def _run(args: argparse.Namespace) -> int:
    try:
        status = args.run(args)
        sys.stdout.flush()  # a closed pipe or a full disk must show here, not while Python exits
        return status
    except (BadInput, OSError) as error:
        _flush_or_drop_output()
        print(f"cbow: {explain(error)}", file=sys.stderr)
        return 2
    except MemoryError:
        print(_("cbow: the computer's memory ran out. Use less text, or smaller settings."), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(_("cbow: interrupted"), file=sys.stderr)
        return 130


def _flush_or_drop_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try once more at its exit, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
