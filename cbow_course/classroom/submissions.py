"""Grade many hand-ins side by side, each in a scratch folder and a process of its own."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from tqdm import tqdm

from cbow_course.catalog import Lesson, course, exercise, lesson_of
from cbow_course.classroom.assignment import Assignment
from cbow_course.classroom.hand_ins import HandIn
from cbow_course.classroom.likeness import is_the_solution
from cbow_course.classroom.recognising import MAX_VERSIONS, Version, Work, find_work, laid_out
from cbow_course.grading.folder import Grader
from cbow_course.grading.judge import Course
from cbow_course.grading.verdict import Verdict, not_attempted
from cbow_course.grading.wording import as_sentence, fill, sentences
from cbow_course.grading.worker import Worker
from cbow_course.language import ENGLISH, _, speaking
from cbow_course.notebook import report
from cbow_course.support.os_errors import explain
from cbow_course.support.sections import lesson_name

UNREADABLE = "unreadable-notebook"


@dataclass(frozen=True)
class Submission:
    student: str
    verdicts: list[Verdict]
    feedback: str
    problem: str = ""  # why some or all of it could not be graded
    points: float = 0
    why_zero: str = ""
    files: str = ""  # which file was graded for each lesson, and which were passed over
    same_as_solution: Sequence[str] = ()  # for the lecturer alone
    is_ungraded: bool = False  # it was refused, or holds no notebook of the course
    remarks: str = ""  # the zero, the problems and the files, in the student's language
    in_english: Mapping[str, Verdict] = field(default_factory=dict)  # faults, if that language is another


def grade_class(
    hand_ins: Sequence[HandIn], assignment: Assignment, jobs: int, seconds: float, megabytes: int
) -> list[Submission]:
    part = Course({name: course().notebooks[name] for name in assignment.points}, exercise)
    warm = (part, assignment.seed) if len(hand_ins) > 1 else None
    idle: SimpleQueue[Worker] = SimpleQueue()
    workers = [Worker(warm, megabytes) for _job in range(min(jobs, len(hand_ins)))]
    for worker in workers:
        idle.put(worker)

    @speaking(ENGLISH)
    def grade(hand_in: HandIn) -> Submission:
        worker = idle.get()
        try:
            with (
                TemporaryDirectory(prefix="cbow-", ignore_cleanup_errors=True) as scratch,
                Grader(course(), Path(scratch), assignment.seed, seconds, worker) as grader,
            ):
                return assess(hand_in, assignment, grader)
        except Exception as error:  # whatever is wrong with one hand-in, the others are graded
            worker.close()
            return _ungraded(hand_in.student, assignment, explain(error) or type(error).__name__)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    try:
        graded = pool.map(grade, hand_ins)
        return list(tqdm(graded, total=len(hand_ins), desc="grading", unit="student", disable=not warm))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()


def assess(hand_in: HandIn, assignment: Assignment, grader: Grader) -> Submission:
    """The verdicts and feedback in the student's language, and the rest in English. `grader` is fresh."""
    student, work = hand_in.student, find_work(hand_in.files)
    if work.refusal:
        return _ungraded(student, assignment, work.refusal)
    if not work.versions and not work.unreadable:
        return _ungraded(student, assignment, _nothing_found(work))
    with speaking(work.language):
        own = find_work(hand_in.files) if work.problems else work  # for the problems in this language
        best = {
            each: _use_best(each, work, assignment, grader)
            for each in assignment.lessons
            if each in work.versions
        }
        verdicts = [_verdict(name, own, grader) for name in assignment.points]
        passed = [verdict.name for verdict in verdicts if verdict.passed]
        points, problems, files = (
            assignment.worth(passed),
            _problems(own, assignment, verdicts),
            _files(best, work),
        )
        feedback = "\n".join(
            [_mark(points, assignment), *problems, *files, "", report.in_full(grader, verdicts)]
        )
        why = _("; ").join(problems) if points else _why_zero(verdicts, problems, work)
        remarks = "\n".join(filter(None, [why, _("; ").join(files)]))
    same = [name for name in passed if is_the_solution(grader.notebooks[lesson_of(name).notebook], name)]
    in_english = {} if work.language == ENGLISH else _in_english(verdicts, work, grader)
    english = [in_english.get(verdict.name, verdict) for verdict in verdicts]
    problems = _problems(work, assignment, english)
    return Submission(
        student,
        verdicts,
        feedback,
        problem="; ".join(problems),
        points=points,
        why_zero="" if points else _why_zero(english, problems, work),
        files="; ".join(_files(best, work)),
        same_as_solution=same,
        remarks=remarks,
        in_english=in_english,
    )


def _verdict(name: str, work: Work, grader: Grader) -> Verdict:
    if (lesson := lesson_of(name)) in work.versions:
        return grader.verdict(name)
    if lesson in work.unreadable:
        (path := grader.folder / lesson.notebook).parent.mkdir(exist_ok=True)
        path.touch()  # so that the table of progress calls it unreadable, not missing
        return Verdict(name, "error", work.unreadable[lesson], UNREADABLE)
    return not_attempted(name, as_sentence(_missing(lesson)))


def _in_english(verdicts: Sequence[Verdict], work: Work, grader: Grader) -> dict[str, Verdict]:
    """The faulty answers are graded again, for the words alone: the first verdict counts."""
    for path, notebook in list(grader.notebooks.items()):
        grader.use(path, replace(notebook, language=ENGLISH))
    faults = [each for each in verdicts if each.mistake or each.status in ("wrong", "error")]
    pairs = [(first, _verdict(first.name, work, grader)) for first in faults]
    return {a.name: b for a, b in pairs if (a.status, a.mistake) == (b.status, b.mistake)}


def _problems(work: Work, assignment: Assignment, verdicts: Sequence[Verdict]) -> list[str]:
    absent = [
        each for each in assignment.lessons if each not in work.versions and each not in work.unreadable
    ]
    packages = dict.fromkeys(" ".join(each.notes) for each in verdicts if each.mistake == "missing-package")
    return [*work.problems, *map(_missing, [] if assignment.is_whole_course else absent), *packages]


def _missing(lesson: Lesson) -> str:
    return fill(_("No notebook of {lesson} was found"), lesson=lesson_name(lesson.number))


def _use_best(lesson: Lesson, work: Work, assignment: Assignment, grader: Grader) -> Version:
    """Of several versions of a lesson, the one that earns most counts."""
    names = [name for name in lesson.exercises if name in assignment.points]
    distinct: dict[tuple[str, ...], Version] = {}
    for version in work.versions[lesson]:
        distinct.setdefault(tuple(version.notebook.cells), version)
    homes = list(
        dict.fromkeys(each.file.parts[:-1] for versions in work.versions.values() for each in versions)
    )
    tried = []
    for version in list(distinct.values())[:MAX_VERSIONS]:
        folder = grader.folder / str(homes.index(version.file.parts[:-1]))
        notebook = replace(laid_out(version, work.modules, folder), language=work.language)
        grader.use(lesson.notebook, notebook)
        passed = [name for name in names if grader.verdict(name).passed]
        tried.append((assignment.worth(passed), version, notebook))
        if passed == names:
            break
    _points, best, notebook = max(tried, key=lambda each: each[0])
    grader.use(lesson.notebook, notebook)
    return best


def _files(best: Mapping[Lesson, Version], work: Work) -> list[str]:
    lines = []
    for lesson, version in best.items():
        others = _some([each.file for each in work.versions[lesson] if each is not version])
        line = _("{lesson}: graded {file}, not {others}") if others else _("{lesson}: graded {file}")
        name = lesson_name(lesson.number).capitalize()
        lines.append(fill(line, lesson=name, file=version.file, others=others))
    return lines


def _why_zero(verdicts: Sequence[Verdict], problems: Sequence[str], work: Work) -> str:
    why = _("No answer that carries points was found in the saved notebooks.")
    tried = [each for each in verdicts if each.status != "todo" and each.mistake != UNREADABLE]
    if wrong := next((each for each in tried if not each.passed), None):
        why = _("No answer that carries points is right. The first is {name}: {symptom}.")
        why = why.format(name=wrong.name, symptom=wrong.symptom)
    return sentences(why, _("; ").join([*problems, *_passed_over(work)]))


def _nothing_found(work: Work) -> str:
    return "; ".join(["It holds none of the course's notebooks", *work.problems, *_passed_over(work)])


def _passed_over(work: Work) -> list[str]:
    files = sorted([*work.others, *work.modules], key=lambda file: ".ipynb" not in file.name)
    line = _("Passed over as backups, published solutions or other files: {files}")
    return [line.format(files=_some(files))] * bool(files)


def _some(files: Sequence[object]) -> str:
    return ", ".join([*map(str, files[:5]), *["…"] * (len(files) > 5)])


def _mark(points: float, assignment: Assignment) -> str:
    mark = _("{title}: {points:.10g} of {out_of:.10g} points")
    title = _(assignment.title) if assignment.title == Assignment.title else assignment.title
    return mark.format(title=title, points=points, out_of=assignment.out_of)


def _ungraded(student: str, assignment: Assignment, problem: str) -> Submission:
    verdicts = [Verdict(name, "error", problem, UNREADABLE) for name in assignment.points]
    feedback = f"{_mark(0, assignment)}\n{problem}"
    return Submission(
        student, verdicts, feedback, problem, why_zero=problem, is_ungraded=True, remarks=problem
    )
