"""Install the course into .venv and open it. `python start.py --help` lists what else it does."""

# Old Pythons must be able to read this file, or they could not say that they are too old.
import argparse
import io
import os
import subprocess
import sys
import tempfile

OLDEST, NEWEST = (3, 11), (3, 15)
COMMANDS = ("lab", "grade", "test", "setup", "update")


def require_known_python() -> None:
    if not OLDEST <= sys.version_info[:2] <= NEWEST or sys.maxsize < 2**32:
        # The catalogue's code needs a newer Python, so this one message has its Chinese here.
        chinese = (
            "本课程不支持当前的 Python。请从下面的网址安装 64 位的 Python 3.13，再运行末尾对应的命令。\n"
        )
        sys.exit(
            chinese * bool({"zh", "--language=zh"} & set(sys.argv))
            + "This course needs a 64-bit Python from {}.{} to {}.{}. This is {}.{}, {}-bit.\n".format(
                *OLDEST, *NEWEST, *sys.version_info[:2], sys.maxsize.bit_length() + 1
            )
            + "Install Python 3.13 from https://www.python.org/downloads/ and run one of these:\n"
            "    py -3.13 start.py        (Windows)\n    python3.13 start.py      (macOS, Linux)"
        )


def python(*args: str) -> int:
    """Run the course's own Python."""
    from tools.install import PYTHON, ROOT

    with subprocess.Popen([str(PYTHON), *args], cwd=str(ROOT)) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the child got it too, and JupyterLab asks before it stops
                continue


def test(options: "list[str]") -> int:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # the tests run side by side
    with tempfile.TemporaryDirectory() as fresh:
        # Fresh starters, so that your own answers cannot fail the course's tests. CI has no answers.
        starters = "notebooks" if os.environ.get("CI") else fresh
        if starters == fresh and python("-m", "cbow_course", "init", fresh):
            return 1
        nbval = ["--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=600"]
        parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadscope"]
        settings = ["-c", "pyproject.toml", "-p", "tools.skipping", "--ignore-glob=*/test_answers.py"]
        settings += ["--ignore=solutions/zh"]  # test_language.py runs those, with shorter training
        # test_exploring_vectors.py runs this one, with the model that both would train
        settings += ["--ignore=" + os.path.join(starters, "09_exploring_vectors.ipynb")]
        paths = ["solutions", "tests/course", starters]
        return python("-m", "pytest", *nbval, *parallel, *settings, *paths, *options)


def update() -> int:
    """The new release does its own installing and merging, so each step is a new process."""
    return (
        python("-m", "cbow_course", "update", "--pull-only")
        or subprocess.call([sys.executable, os.path.abspath(__file__), "setup"])
        or python("-m", "cbow_course", "update")
    )


def parse(argv: "list[str]") -> "tuple[argparse.Namespace, list[str]]":
    """Our own arguments, and the options to pass on."""
    from tools.language import _, language

    language.translate_argparse()
    parser = argparse.ArgumentParser(
        usage="python start.py [lab | grade | test | setup | update] [OPTIONS]",
        description=_(
            """Install the course into .venv and open it.

python start.py          open JupyterLab on the first lesson
python start.py grade    check your saved answers
python start.py test     run every test of the course itself
python start.py setup    only install, and try again whatever is missing
python start.py update   in a git clone: take a new release, and keep your work

Other options are passed on to JupyterLab or pytest.
"""
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--language", choices=["en", "zh"], help=_("zh for 简体中文; the choice is remembered")
    )
    parser.add_argument(
        "--index-url", metavar="URL", help=_("download the packages from this mirror of PyPI")
    )
    parser.add_argument("--cuda", action="store_true", help=_("install a CUDA build of torch"))
    parser.add_argument("--cuda-build", default="", metavar="NAME", help=_("another build, such as cu126"))
    args, options = parser.parse_known_args(argv)
    # argparse would take the value of an option that it does not know, as in --port 8890, for the command.
    named = [word for word in options if word in COMMANDS]
    if options and not options[0].startswith("-") and options[0] not in COMMANDS:
        message = _("there is no command {name}. The commands are {commands}.")
        parser.error(message.format(name=options[0], commands=", ".join(COMMANDS)))
    args.command = named[0] if named else "lab"
    if named:
        options.remove(args.command)
    return args, options


def main() -> int:
    require_known_python()
    from tools.install import ROOT
    from tools.language import language

    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a folder's name
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    before = language.of_folder(ROOT)
    with language.speaking(before):
        args, options = parse(sys.argv[1:])
    with language.speaking(args.language or before):
        return run(args, options, switch=args.language not in (None, before))


def run(args: argparse.Namespace, options: "list[str]", switch: bool) -> int:
    from tools import install
    from tools.language import _

    if args.index_url:
        os.environ["PIP_INDEX_URL"] = args.index_url
    cuda = args.cuda_build if args.cuda or args.cuda_build else None
    try:
        install.install(args.command, cuda)
    except KeyboardInterrupt:
        sys.exit("\n" + _("You stopped the installation. Run this again: it goes on where it stopped."))
    if switch:  # a notebook that it cannot read is reported, and must not keep the course shut
        python("-m", "cbow_course", "update", "--language", args.language)
    if args.command == "setup":
        print(_("The course is installed. Open it with: python start.py"))
        return 0
    if args.command == "update":
        return update()
    if args.command == "test":
        return test(options)
    if args.command == "grade":
        return python("-m", "pytest", *options)
    return python("-m", "cbow_course", "lab", ".", *options)


if __name__ == "__main__":
    sys.exit(main())
