"""An exercise that holds an earlier one can have its mistakes too."""

from collections.abc import Callable

from cbow_course.checks.kinds import kind_of
from cbow_course.grading.exercise import Answer, Exercise


def inherit(
    whole: Exercise,
    part: Exercise,
    build: Callable[[Answer], Answer],
    only: str = "",
    skip: str = "",
    frame: str = "{}",
) -> None:
    """`build` makes a faulty whole from a faulty part. An id in `only` may be the whole's own synonym."""
    wanted = {kind_of(whole.name, id): id for id in only.split()}
    kinds = {each: kind_of(part.name, each.id) for each in part.mistakes}
    unknown = {id for kind, id in wanted.items() if kind not in kinds.values()}
    if unknown := unknown | {*skip.split()} - {each.id for each in kinds}:
        raise ValueError(f"{part.name} has no known mistake called {', '.join(sorted(unknown))}.")
    for each, kind in kinds.items():
        if (kind in wanted or not only) and each.id not in skip.split():
            id, symptom = wanted.get(kind, each.id), frame.format(each.symptom)
            whole.mistake(id, symptom, each.cause, each.reread)(build(each.wrong))
