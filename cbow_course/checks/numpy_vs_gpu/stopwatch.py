"""`seconds_per_step`, on a simulated device with its own clock. No real time is measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cbow_course.grading.exercise import Answer, Case, Exercise, Trait, Wrong
from cbow_course.language import _
from cbow_course.reference import numpy_vs_gpu as reference
from cbow_course.support.sections import section

Action = Callable[[], Any]

QUEUED = Trait(
    "fails-with-queued-work",
    "step() only queues its work, as on a GPU",
    "The clock knows nothing of queued work. The queue must be empty each time you read the clock.",
)


@dataclass
class PretendDevice:
    cost: float  # seconds for one step
    setup: float  # more seconds for the first step
    queues: bool
    jolt: float = 0.0  # more seconds for every third step
    now: float = 1000.0
    queued: float = 0.0
    steps: int = 0
    readings: int = 0

    def step(self) -> None:
        self.queued += self.cost + (self.setup if self.steps == 0 else 0) + self.jolt * (self.steps % 3 == 2)
        self.steps += 1
        if not self.queues:
            self.wait()

    def wait(self) -> None:
        self.now, self.queued = self.now + self.queued, 0.0

    def clock(self) -> float:
        self.readings += 1
        return self.now


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for cost, setup, queues, repeats in [
        (2, 0, False, 4),
        (2, 30, False, 5),
        (2, 30, True, 5),
        (0.5, 7, True, 1),
        (int(rng.integers(1, 9)) / 8, 11, True, int(rng.integers(6, 20))),
    ]:
        about = (
            _(
                "repeats = {repeats} on a simulated {device} that needs {cost} s a step "
                "and {setup} s more for the first"
            )
            if setup
            else _("repeats = {repeats} on a simulated {device} that needs {cost} s a step")
        ).format(repeats=repeats, device="GPU" if queues else "CPU", cost=cost, setup=setup)
        traits = (QUEUED,) if queues else ()
        device = PretendDevice(cost, setup, queues)
        yield Case((device, repeats), about=about, sizes={"repeats": repeats}, traits=traits)


def run(answer: Answer, device: PretendDevice, repeats: int) -> Any:
    seconds = answer(device.step, device.wait, device.clock, repeats)
    if seconds is not None and device.readings == 0:
        raise Wrong(
            "clock-not-used",
            _("clock() is never called"),
            _("Read the time from the argument `clock`, not from the time module. The check has its own."),
        )
    if seconds is not None and device.steps == 0:
        raise Wrong(
            "step-not-called",
            _("no step is taken"),
            _("`step` only names the function. `step()` calls it."),
        )
    return seconds


def probe(answer: Answer) -> None:
    device = PretendDevice(2, 30, queues=True)
    answer(device.step, device.wait, device.clock, 20)
    if device.steps < 21:
        raise Wrong(
            "too-few-steps",
            _("with repeats = 20, step() is called only {steps} times").format(steps=device.steps),
            _("Real times vary from call to call. After the warm-up, take the mean of `repeats` steps."),
        )
    if abs(run(answer, PretendDevice(1, 0, False, jolt=3), 6) - 2) > 1e-6:
        cause = _("A median, or the fastest step, leaves out time that training does spend.")
        raise Wrong("not-the-mean", _("when every third step is slower, the result is not the mean"), cause)


seconds_per_step = Exercise(
    reference.seconds_per_step,
    cases,
    hints=[
        "Read the clock twice, with a loop of steps between. The warm-up step comes before all of that.",
        "Each time you read the clock, ask: could the device still be working? If so, wait first.",
        "The order is: one step, wait, clock, the loop, wait, clock. Then turn the difference into a mean.",
    ],
    reread=section("11", "timing-a-step-fairly"),
    run=run,
    in_place=(0,),
    probe=probe,
)


def timed(
    step: Action,
    wait: Action,
    clock: Action,
    repeats: int,
    warm_up: bool = True,
    wait_before: bool = True,
    wait_after: bool = True,
) -> float:
    if warm_up:
        step()
    if wait_before:
        wait()
    start = clock()
    for _turn in range(repeats):
        step()
    if wait_after:
        wait()
    return (clock() - start) / repeats


seconds_per_step.mistake(
    "no-warm-up",
    "the slow first step is part of the time",
    "The first call also prepares the device. Take one step before you start the clock.",
)(partial(timed, warm_up=False))

seconds_per_step.mistake(
    "never-waits",
    "on a GPU the steps seem to take no time",
    "step() returns when the work is queued, not when it is done. Call wait() before the last clock().",
)(partial(timed, wait_after=False))

seconds_per_step.mistake(
    "warm-up-still-running",
    "on a GPU the warm-up is part of the time",
    "The warm-up step is still in the queue when the clock starts. The device must be idle at both readings.",
)(partial(timed, wait_before=False))

seconds_per_step.mistake(
    "total-for-mean",
    "the result is the time of all the steps together",
    "The result is the time of one step: the mean over the repeats.",
)(lambda step, wait, clock, repeats: timed(step, wait, clock, repeats) * repeats)

seconds_per_step.mistake(
    "warm-up-counted",
    "the time is shared among one step too many",
    "The warm-up is not timed, so it does not count in the mean.",
)(lambda step, wait, clock, repeats: timed(step, wait, clock, repeats) * repeats / (repeats + 1))

seconds_per_step.mistake(
    "one-step-short",
    "one step too few is timed",
    "The warm-up is an extra call. All `repeats` steps come after it.",
)(lambda step, wait, clock, repeats: timed(step, wait, clock, repeats) * (repeats - 1) / repeats)


@seconds_per_step.mistake(
    "start-not-subtracted",
    "the result holds the clock's reading, not the time that has passed",
    "A clock does not start at 0. Only the difference of two readings has a meaning.",
)
def start_not_subtracted(step: Action, wait: Action, clock: Action, repeats: int) -> float:
    timed(step, wait, clock, repeats)
    return clock() / repeats
