"""The learner's language. English text is the id of its translations, in locale/.

It needs only the standard library.
"""

import argparse
import gettext
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = "en"
LOCALE = Path(__file__).with_name("locale")
LANGUAGES = {ENGLISH: "en", "zh": "zh_CN"}  # each with its locale, which is also JupyterLab's name for it
VARIABLE = "CBOW_LANGUAGE"
LESSON = "[0-9x][0-9]_*.ipynb"

_chosen: ContextVar[str | None] = ContextVar("language", default=None)


def _(message: str) -> str:
    """Call it where the text is used, never while a module is imported: one process speaks many languages."""
    return _catalog(current()).gettext(message) if message else message


def heading_in(lesson: str, heading: str) -> str:
    """As that lesson's own translation has it."""
    return _catalog(current()).pgettext(lesson, heading)


def N_(message: str) -> str:
    """Mark a constant for translation. Where it is used, it goes through `_`."""
    return message


def current() -> str:
    return _chosen.get() or _of_this_process()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def translate_argparse() -> None:
    """It looks its own words up with gettext, but Python comes with no translations of them."""
    vars(argparse)["_"] = _


ARGPARSE_WORDS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


def of_notebook(notebook: Any) -> str:
    with suppress(KeyError, TypeError):
        if (language := notebook["metadata"]["cbow_course"]["language"]) in LANGUAGES:
            return language
    return ENGLISH


def of_folder(folder: Path) -> str:
    """A folder's first readable lesson remembers the choice."""
    found = [*sorted(folder.glob(LESSON)), *sorted(folder.glob(f"notebooks/{LESSON}"))]
    return _of_first(path for path in found if len(path.suffixes) == 1)  # not backups


def _of_first(files: Iterable[Path]) -> str:
    for file in files:
        # Whoever opens the file for its cells says what is wrong with it.
        with suppress(OSError, ValueError, RecursionError):
            return of_notebook(json.loads(file.read_bytes()))
    return ENGLISH


@cache
def _of_this_process() -> str:
    # Only JupyterLab says which file a kernel belongs to. A kernel starts in that file's folder.
    if (notebook := Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)).is_file():
        return _of_first([notebook])
    return chosen if (chosen := os.environ.get(VARIABLE, "")) in LANGUAGES else of_folder(Path())


@cache
def _catalog(language: str) -> gettext.NullTranslations:
    return gettext.translation("messages", LOCALE, [language], fallback=True)
