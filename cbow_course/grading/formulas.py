"""A learner's formula as SymPy sees it: to typeset it, and to find the term or factor that is wrong."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from cbow_course.grading.difference import Finding
from cbow_course.grading.evidence import parameters
from cbow_course.grading.exercise import Answer, Exercise
from cbow_course.grading.scope import reach
from cbow_course.grading.trial import cases_of, contained, try_case
from cbow_course.grading.wording import fill
from cbow_course.language import _

LONGEST = 80  # operations in a formula that is compared; SymPy's time grows quickly


def formula_of(exercise: Exercise, answer: Answer) -> list[Any] | None:
    """Its parts, from calling it on symbols. None unless they give the answer's own numbers on every case."""
    cases = cases_of(exercise, 0)
    if not cases[0][0].args or not all(isinstance(arg, int | float) for arg in cases[0][0].args):
        return None
    import sympy

    symbols = [sympy.Symbol(name) for name in parameters(exercise.reference)]
    try:
        with contained():
            formula = _symbolic(answer)(*symbols)
            parts = [
                sympy.sympify(p, strict=True)
                for p in (formula if isinstance(formula, list | tuple) else [formula])
            ]
            evaluate = sympy.lambdify(symbols, parts, "numpy")
            for case, expected in cases:  # `if t == 1` takes one branch for a symbol, with no error
                own = np.hstack(try_case(exercise, answer, case, expected).outcome.parts)
                if not np.allclose(evaluate(*map(np.float64, case.args)), own, 1e-6, 1e-9, equal_nan=True):
                    return None
    except Exception:  # it works only on numbers
        return None
    return parts


def _symbolic(answer: Any) -> Answer:
    """np.exp and math.exp refuse symbols, so a copy of the function gets SymPy's in their place."""
    import sympy

    symbolic: dict[str, Any] = {"exp": sympy.exp, "log": sympy.log, "sqrt": sympy.sqrt}
    namespace = dict(answer.__globals__)

    def copied(function: FunctionType) -> FunctionType:
        return FunctionType(function.__code__, namespace, None, function.__defaults__, function.__closure__)

    for variable, value in reach(answer).items():
        if (origin := getattr(value, "__name__", "")) in ("numpy", "math", *symbolic):
            namespace[variable] = symbolic.get(origin) or SimpleNamespace(**symbolic)
        elif isinstance(value, FunctionType) and value.__globals__ is answer.__globals__:
            namespace[variable] = copied(value)
    return copied(answer)


def latex(exercise: Exercise, formula: Any) -> str:
    import sympy

    names = dict(zip(map(sympy.Symbol, parameters(exercise.reference)), exercise.symbols[1:]))
    return sympy.latex(formula, symbol_names=names)


def typeset(exercise: Exercise, answer: Answer) -> str | None:
    """LaTeX for "result = formula", or None for code that only works on numbers."""
    parts = formula_of(exercise, answer) if exercise.symbols else None
    if parts is None:
        return None
    joined = r",\; ".join(latex(exercise, part) for part in parts)
    return f"{exercise.symbols[0]} = " + (joined if len(parts) == 1 else rf"\left({joined}\right)")


def formula_fault(exercise: Exercise, answer: Answer, wrong_parts: Sequence[int]) -> Finding | None:
    """What is missing or extra, if the rest of the formula is right."""
    yours = formula_of(exercise, answer)
    right = yours and formula_of(exercise, exercise.reference)
    if not yours or not right or len(yours) != len(right):
        return None
    for part in wrong_parts if len(exercise.outputs) > 1 else range(len(right)):
        faults, negated = (list(_faults(sign * yours[part], right[part])) for sign in (1, -1))
        if len(negated) == 1 and len(faults) != 1 and negated[0].id.startswith(("missing", "extra")):
            if negated[0].id == "extra-term":  # with the sign that the learner gave it
                negated = list(_faults(yours[part], -right[part]))
            faults = [Fault("wrong-sign", _("{what} has the wrong sign")), *negated]
        if not 0 < len(faults) <= 2:
            continue
        name = _("the formula")
        if len(exercise.outputs) > 1:
            name = exercise.outputs[part].label
        elif len(right) > 1:
            name = _("the entry at position {part}").format(part=part)
        symptom = _in_words(faults, name, lambda formula: f"`{formula}`")
        # Each formula steps out of the \text{} round the sentence.
        shown = _in_words(faults, _("the formula"), lambda formula: rf"}}{latex(exercise, formula)}\text{{")
        return Finding(faults[0].id, symptom, latex=rf"\text{{{shown[0].upper()}{shown[1:]}}}")
    return None


def unlike_formula(exercise: Exercise, answer: Answer) -> Finding | None:
    """For a formula that is far from the right one: how its build differs."""
    yours = formula_of(exercise, answer)
    right = yours and formula_of(exercise, exercise.reference)
    if not yours or not right or len(yours) != len(right):
        return None
    import sympy

    for function, called in [(sympy.exp, "exp"), (sympy.log, "log")]:
        has, needs = (sympy.Tuple(*parts).has(function) for parts in (yours, right))
        if needs and not has:
            symptom = _("the formula has no `{function}`, and the right one needs it")
            return Finding("missing-step", symptom.format(function=called))
        if has and not needs:
            symptom = _("the formula has `{function}` in it, and the right one has none")
            return Finding("extra-step", symptom.format(function=called))
    count = len(sympy.Add.make_args(right[0]))
    if count > 1 and yours[0].is_Mul and not any(each.is_number or each.is_Pow for each in yours[0].args):
        symptom = _("the formula is a product, and the right one is a sum of {count} terms")
        return Finding("terms-merged", symptom.format(count=count))
    return None


@dataclass(frozen=True)
class Fault:
    id: str
    template: str  # a sentence about {what}
    values: Mapping[str, Any] = field(default_factory=dict)  # formulas and counts
    within: tuple[tuple[str, Any], ...] = ()  # phrases that narrow {what} down to a {part}, outermost first

    def inside(self, phrase: str, part: Any) -> "Fault":
        return replace(self, within=((phrase, part), *self.within))


def _in_words(faults: Sequence[Fault], name: str, show: Callable[[Any], str]) -> str:
    clauses = []
    # After a part of the formula, "it" would mean that part.
    for fault, what in zip(faults, [name, name if faults[0].within else _("it")]):
        for phrase, part in fault.within:
            what = fill(phrase, what=what, part=show(part))
        values = {key: each if isinstance(each, int) else show(each) for key, each in fault.values.items()}
        clauses.append(fill(fault.template, what=what, **values))
    return fill(_("{fault}, and {other}"), fault=clauses[0], other=clauses[1]) if clauses[1:] else clauses[0]


def _faults(yours: Any, right: Any) -> Iterator[Fault]:
    import sympy

    if not yours.free_symbols or max(sympy.count_ops(yours), sympy.count_ops(right)) > LONGEST:
        return
    ours, theirs = (
        {*sympy.Add.make_args(sympy.expand_mul(sympy.nsimplify(each, rational=True)))}
        for each in (yours, right)
    )
    extra, missing = sorted(ours - theirs, key=str), sorted(theirs - ours, key=str)
    # Terms that are simply left out, or added, say more than the factor that they amount to.
    if (extra and missing or len(extra) + len(missing) > 1) and (factor := list(_factor(yours, right))):
        yield from factor
        return
    faults: list[Fault] = []
    for term in list(extra):
        for other in missing:
            if near := [each.inside(_("the term {part} in {what}"), term) for each in _factor(term, other)]:
                faults += near
                extra.remove(term)
                missing.remove(other)
                break
    if len(extra) > 2 and not missing and not faults:
        template = _("{what} has {count} extra terms, such as {term}")
        yield Fault("extra-term", template, {"count": len(extra), "term": extra[0]})
        return
    # With no term in common, the two may be quite different ways to write nearly the same.
    if (ours & theirs or (faults and len(ours) == len(theirs))) and len(extra) + len(missing) <= 3:
        yield from faults
        has_all = len(extra) == 1 and all(each.free_symbols <= extra[0].free_symbols for each in missing)
        if has_all and len(missing) > 1 and not faults:
            template = _("{what} has the one term {term}, where {count} separate terms belong")
            yield Fault("terms-merged", template, {"count": len(missing), "term": extra[0]})
        elif len(extra) == len(missing) == 1 and (inner := _inside(extra[0], missing[0])):
            yield from inner
        elif extra and missing:
            for term in (each for each in extra if each.free_symbols):
                yield Fault("wrong-term", _("{what} has the wrong term {term}"), {"term": term})
        else:
            for term in extra:
                yield Fault("extra-term", _("{what} has the extra term {term}"), {"term": term})
            for term in missing:
                yield Fault("missing-term", _("{what} lacks the term {term}"), {"term": term})


def _inside(yours: Any, right: Any) -> list[Fault]:
    """For two terms that differ only in what stands inside a log or an exp."""
    import sympy

    ours, theirs = (each.atoms(sympy.log, sympy.exp) for each in (yours, right))
    for a, b in product(sorted(ours - theirs, key=str), sorted(theirs - ours, key=str)):
        if a.func == b.func and yours.subs(a, b) == right:
            phrase = _("the argument of {part} in {what}")
            return [each.inside(phrase, a) for each in _faults(a.args[0], b.args[0])]
    return []


def _factor(yours: Any, right: Any) -> Iterator[Fault]:
    import sympy

    if yours == 0 or right == 0:
        return
    top, bottom = sympy.fraction(sympy.factor(sympy.nsimplify(yours / right, rational=True)))
    if top / bottom == -1:
        yield Fault("wrong-sign", _("{what} has the wrong sign"))
        return
    size = sympy.count_ops(top) + len(top.free_symbols) + sympy.count_ops(bottom) + len(bottom.free_symbols)
    both = sympy.count_ops(yours) + len(yours.free_symbols) + sympy.count_ops(right) + len(right.free_symbols)
    if (
        top == bottom or size >= both - 1 or size > 8 or sympy.E in top.atoms() | bottom.atoms()
    ):  # nothing cancelled
        return
    ratio = top / bottom
    is_negated = top.could_extract_minus_sign() and not top.has(sympy.Add)
    top = -top if is_negated else top
    if top.could_extract_minus_sign() and (sums := [each for each in top.args if each.is_Add]):
        top = (-top / sums[0]) * -sums[0]  # y*(1 - y), as it is usually written, and not -y*(y - 1)
    divides, divided = _is_divided(right, top), _is_divided(yours, bottom)
    has, needs = (bottom, top) if divides else (top, bottom)
    is_written = yours.has(has) and right.has(needs) and not (top.is_number and bottom.is_number)
    if top != 1 and bottom != 1 and not (is_written and divides == divided):  # the ratio holds the sign
        template = _("{what} is {factor} times the right value")
        yield Fault("wrong-sign" if is_negated else "wrong-factor", template, {"factor": ratio})
        return
    if is_negated:
        yield Fault("wrong-sign", _("{what} has the wrong sign"))
    if top != 1 and bottom != 1:
        yield Fault(
            "wrong-factor", _("{what} has {yours} where {right} belongs"), {"yours": has, "right": needs}
        )
    elif top != 1:
        template = (
            _("{what} is not divided by {factor}") if divides else _("{what} has the extra factor {factor}")
        )
        yield Fault("extra-factor", template, {"factor": top})
    elif bottom != 1:
        template = (
            _("{what} should not be divided by {factor}")
            if divided
            else _("{what} lacks the factor {factor}")
        )
        yield Fault("missing-factor", template, {"factor": bottom})


def _is_divided(formula: Any, factor: Any) -> bool:
    import sympy

    return bool(sympy.denom(sympy.cancel(sympy.denom(sympy.together(formula)) / factor)) == 1)
