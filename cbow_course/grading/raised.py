"""Explain an exception that an answer raised."""

import sys
from difflib import SequenceMatcher

import numpy as np

from cbow_course.grading import evidence
from cbow_course.grading.difference import Finding
from cbow_course.grading.wording import listed, sentences
from cbow_course.language import N_, _
from cbow_course.support.packages import OPTIONAL, missing

# Phrases of Python's, NumPy's and torch's messages, with an id and a cause for each.
BY_MESSAGE = [
    (
        ("truth value of an array with more than one", "Boolean value of Tensor with more than one"),
        "array-as-condition",
        N_(
            "Comparing an array gives one result for each entry, so `if`, `and`, `or`, `min` and `max` "
            "cannot decide. np.where, np.minimum and np.maximum work entry by entry. `.any()` and "
            "`.all()` give one answer."
        ),
    ),
    (
        ("arrays can be converted to Python scalars",),
        "array-as-number",
        N_(
            "float(), int() and the functions of `math` take one number. NumPy's functions take whole arrays."
        ),
    ),
    (("ellipsis",), "unfinished", N_("It is not finished: a `...` still stands in place of some code.")),
    (
        ("'float' object is not callable", "'int' object is not callable", "64' object is not callable"),
        "number-called",
        N_("Python reads `a(b)` as a call of a. A product is written `a * (b)`."),
    ),
    (
        ("'numpy.ndarray' object is not callable", "'list' object is not callable"),
        "array-called",
        N_("Round brackets call a function. An array takes square ones: `a[i]`."),
    ),
    (
        ("'NoneType'",),
        "uses-none",
        N_(
            "A value here is None. Methods such as `sort`, `append` and `shuffle` work in place and "
            "return None."
        ),
    ),
    (
        ("required positional argument", "positional arguments but", "positional argument but"),
        "wrong-call",
        N_("The call below passes too few or too many arguments. A pair counts as one, and `*pair` as two."),
    ),
    (("for ^", "bitwise_xor"), "caret-for-power", N_("In Python a power is written `a**2`, not `a^2`.")),
    (
        ("'Embedding' object is not subscriptable", "'Tensor' and 'Linear'"),
        "layer-as-tensor",
        N_("A layer is not a tensor. Call it like a function, or use its `.weight`."),
    ),
    (
        ("shape", "mismatch", "broadcast", "must match the size"),
        "shapes-do-not-fit",
        N_("Compare the shapes below with the docstring."),
    ),
]


def explain(error: BaseException) -> Finding:
    symptom = _("it raised {error}").format(error=evidence.describe(error))
    if isinstance(error, SystemExit):
        return Finding(
            "exits", _("it calls exit()"), _("That stops Python. Use `return` to leave a function.")
        )
    if isinstance(error, EOFError):
        return Finding(
            "waits-for-input", _("it calls input()"), _("Nobody types during a check. Use the arguments.")
        )
    if isinstance(error, RecursionError):
        cause = _("Did you give your function the name of one that it calls?")
        return Finding("endless-recursion", _("it calls itself without end"), cause)
    if isinstance(error, ModuleNotFoundError) and error.name in OPTIONAL:
        return Finding("missing-package", symptom, missing(error.name))
    if isinstance(error, UnboundLocalError):
        cause = _(
            "The variable is read before any line has given it a value, on this path through the function."
        )
        return Finding("undefined-name", symptom, cause)
    if isinstance(error, NameError):
        return Finding(
            "undefined-name", symptom, _unknown_name(error.name or "", evidence.local_names(error))
        )
    if isinstance(error, NotImplementedError) and evidence.stub_reached(error):
        return Finding(
            "unfinished", _("it is not finished: `raise NotImplementedError` still runs on this input")
        )
    if isinstance(error, TypeError | ValueError | RuntimeError | IndexError | AttributeError):
        for phrases, id, cause in BY_MESSAGE:
            if any(phrase in str(error) for phrase in phrases):
                return Finding(id, symptom, _(cause))
    return Finding(None, symptom, is_exception=True)


# What a name from mathematics or another language is called here.
SPELLINGS = {
    "ln": N_("The natural logarithm is called `log` here."),
    "e": N_("Python has no constant e. Write e to the power x as `exp(x)`."),
    "true": N_("Python writes `True`."),
    "false": N_("Python writes `False`."),
    "length": N_("Python writes `len(a)`."),
    "np": N_("NumPy is not imported here. Add `import numpy as np`."),
    "eta": N_("The learning rate η is called `lr` in the code."),
}


def _unknown_name(name: str, known: list[str]) -> str:
    names = [f"`{each}`" for each in known]
    exist = _("The variables here are {names}.").format(names=listed(names)) if known else ""
    product = next((f"{a} * {b}" for a in known for b in known if name == a + b), None)
    if name in SPELLINGS and (name != "eta" or "lr" in known):
        cause = _(SPELLINGS[name])
    elif product:
        cause = _("Python reads `{name}` as one name. A product needs its sign: `{product}`.").format(
            name=name, product=product
        )
    elif spelt := [each for each in known if _is_misspelling(name, each)]:
        return _("Did you mean `{name}`?").format(name=spelt[0])
    elif name in sys.stdlib_module_names:
        cause = _("Nothing has imported it. Add `import {name}`.").format(name=name)
    elif callable(getattr(np, name, None)) and len(name) > 2:
        cause = _("Nothing has imported `{name}`. NumPy's is `np.{name}`.").format(name=name)
    else:
        cause = _(
            "Nothing gives `{name}` a value. A letter of the lesson's text is no variable until you "
            "compute it from the arguments. If another cell defines it, run that cell."
        ).format(name=name)
    return sentences(cause, exist)


def _is_misspelling(name: str, other: str) -> bool:
    """Short names that look alike, such as u_j and u_k, mean different things."""
    a, b = (each.replace("_", "") for each in (name, other))
    if min(len(a), len(b)) > 1 and a.lower().replace("0", "o") == b.lower().replace("0", "o"):
        return True
    return min(len(a), len(b)) > 3 and SequenceMatcher(None, a, b).ratio() >= 0.8
