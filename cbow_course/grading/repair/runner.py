"""Run edited copies of one answer on its cases, and count the work."""

from collections.abc import Container, Sequence
from types import FrameType
from typing import Any

import numpy as np

from cbow_course.grading.exercise import Answer, Exercise
from cbow_course.grading.observations import shown
from cbow_course.grading.repair.code import Code, Edit
from cbow_course.grading.repair.edits import library_of
from cbow_course.grading.repair.quantities import Quantities, quantities_of
from cbow_course.grading.repair.watching import Watch, harmless, is_safe
from cbow_course.grading.trial import Trial, on_each_call, try_bare, try_case

TORCH_CALL, TORCH_ERROR, JUDGING = 25, 2500, 60  # their cost, where a call of Python or NumPy costs 1


class Runner:
    """Raises LookupError for an answer whose source cannot be found, or cannot be run safely."""

    def __init__(
        self, exercise: Exercise, answer: Answer, trials: Sequence[Trial], leave: Container[str]
    ) -> None:
        self.exercise, self.trials, self.code = exercise, trials, Code(answer, leave)
        if not is_safe(self.code):
            raise LookupError
        self.quantities, self.shown = quantities_of(exercise), shown(trials)
        self.always: Sequence[Edit] = ()  # made in every copy
        self.first = next(i for i, trial in enumerate(trials) if trial is self.shown)
        self.spent = 0  # in units of about a microsecond
        self._costs: dict[int, tuple[int, int]] = {}
        self._values: dict[int, Any] = {}
        self._names = library_of(self.quantities.code) | {"_quantity": self._quantity}
        self._uses_torch = any("torch" in getattr(v, "__name__", "") for v in self.code.reached.values())
        with harmless():
            if not (unedited := self.copy(())):
                raise LookupError
            self.unedited = unedited
            again, self.watch = self.follow(self.shown)
        # Once it is used up, it raises when it is asked for its shape.
        self.watch.variables = {k: v for k, v in self.watch.variables.items() if type(v) is not np.nditer}
        if again.passed or type(again.outcome.error) is not type(self.shown.outcome.error):
            raise LookupError  # the copy is not the answer, as when a decorator changes it

    def follow(self, trial: Trial, by_line: bool = True) -> tuple[Trial, Watch]:
        """The answer as it is. Only inside `harmless`."""
        watch = Watch(200_000, by_line)
        return try_bare(self.exercise, self.unedited, trial.case, trial.expected, watch), watch

    def values(self, edits: Sequence[Edit] = ()) -> Quantities:
        """Of the answer's own expressions."""
        return Quantities(self.exercise, self.code, [*self.always, *edits], self._names)

    def copy(self, edits: Sequence[Edit]) -> Answer | None:
        self.spent += 40 + 2 * self.code.size
        try:
            return self.code.build([*self.always, *edits], self._names)
        except Exception:  # the edit makes no sense there
            return None

    def run(self, copy: Answer, i: int) -> tuple[Trial, Watch]:
        """Only inside `harmless`."""
        trial = self.trials[i]
        self._values = self.quantities.on(trial)
        if i not in self._costs:
            self._costs[i] = self._cost(trial)
        cost, steps = self._costs[i]
        watch = Watch(1000 + 6 * steps)
        result = try_bare(self.exercise, copy, trial.case, trial.expected, watch)
        is_slow = self._uses_torch and isinstance(result.outcome.error, RuntimeError | IndexError)
        self.spent += JUDGING + TORCH_ERROR * is_slow + cost + 2 * max(0, watch.steps - steps)
        return result, watch

    def _quantity(self, k: int) -> Any:
        value = self._values[k]
        return value.copy() if hasattr(value, "copy") else value

    def _cost(self, trial: Trial) -> tuple[int, int]:
        """The work of one run, from the calls that the reference or the answer makes; and its steps."""
        most, events = 0, list[int]()

        def note(frame: FrameType, event: str, called: Any) -> None:
            if frame.f_globals.get("__name__") == "gettext":  # the search must go as far in every language
                return
            owners = type(getattr(called, "__self__", None)).__module__, getattr(called, "__module__", "")
            events.append(TORCH_CALL if event == "c_call" and "torch" in str(owners) else 1)

        for function in (self.exercise.reference, self.unedited):
            events.clear()
            with Watch(200_000) as watch, on_each_call(note):
                try_case(self.exercise, function, trial.case, trial.expected)
            most = max(most, sum(events))
        self.spent += 4 * most
        return int(0.7 * most) + 3 * watch.steps, max(watch.steps, most // 8)
