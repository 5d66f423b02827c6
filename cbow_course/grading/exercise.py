"""What an author writes to define an exercise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cbow_course.language import N_, _

Answer = Callable[..., Any]
Section = tuple[str, str]  # a lesson's number and one of its headings, from support.sections.section


@dataclass(frozen=True)
class Trait:
    """Something hard about a case. It is named when the answer fails only on cases that have it."""

    id: str
    when: str  # completes "it fails only when ..."
    cause: str


@dataclass(frozen=True)
class Case:
    """One call of an answer. Every run gets its own copy of the arguments."""

    args: tuple[Any, ...]
    about: str = ""  # completes "With ...", as in "context [cat, tree, cat]"
    sizes: Mapping[str, float] = field(default_factory=dict)  # factors worth naming: {"C": 3, "lr": 0.5}
    traits: tuple[Trait, ...] = ()
    words: Sequence[str] = ()  # names for the rows or columns along `Output.word_axis`
    expected: Any = None  # given when it comes from somewhere other than the reference


@dataclass(frozen=True)
class Output:
    """One part of an answer's result."""

    name: str
    start: int | None = None  # the position of the argument that this part is a step away from
    word_axis: int | None = None  # the axis that has one entry for each word
    alone: str = ""  # where to look when this part is wrong and others are right

    @property
    def label(self) -> str:
        """Its name in the learner's language."""
        return _(self.name)


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known mistake. An answer has it when it behaves as `wrong` does."""

    id: str
    symptom: str
    cause: str
    reread: Section
    wrong: Answer


class Wrong(Exception):
    """Raised by an exercise's `run` or `probe` for a fault that comparing values would not explain."""

    def __init__(self, id: str, symptom: str, cause: str) -> None:
        super().__init__(symptom)
        self.id, self.symptom, self.cause = id, symptom, cause


def call(answer: Answer, *args: Any) -> Any:
    return answer(*args)


@dataclass(eq=False)
class Exercise:
    reference: Answer
    cases: Callable[[np.random.Generator], Iterable[Case]]  # smallest first: the first failure is shown
    hints: Sequence[str]  # Markdown, from a nudge to nearly the answer
    reread: Section
    outputs: Sequence[Output] = (Output(N_("the result")),)  # with several, the result is a tuple
    run: Callable[..., Any] = call  # run(answer, *args) gives the values to compare
    in_place: Sequence[int] = ()  # positions of the arguments that the answer may change
    by_name: Sequence[str] = field(default=(), kw_only=True)  # parameters that a later cell passes by name
    tolerance: float = 1e-6  # numbers agree when |yours - expected| <= tolerance * max(1, |expected|)
    probe: Callable[[Answer], None] | None = None  # a last test of an answer whose values are right
    probe_is_slow: bool = field(default=False, kw_only=True)  # then edited copies are not put to it
    symbols: Sequence[str] = ()  # LaTeX for the result, then for each argument, to typeset a formula
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.reference.__name__

    def mistake(
        self, id: str, symptom: str, cause: str, reread: Section | None = None
    ) -> Callable[[Answer], Answer]:
        """Decorate a wrong implementation to make it a known mistake."""

        def register(wrong: Answer) -> Answer:
            self.mistakes.append(Mistake(id, symptom, cause, reread or self.reread, wrong))
            return wrong

        return register
