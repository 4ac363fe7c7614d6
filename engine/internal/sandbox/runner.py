"""Runs the prelude and the snippet as __main__, each with its own line numbers."""

import os
import site
import sys

folder = os.path.dirname(os.path.abspath(__file__))
marker, roots = sys.argv[1], sys.argv[2:]
own_path = sys.path[1:]


def read(name: str) -> str:
    with open(os.path.join(folder, name), encoding="utf-8-sig") as file:
        return file.read()


def hint(error: NameError) -> None:
    import difflib

    known, name = read("known_names").splitlines(), "".join(str(error).split("'")[1:2])
    if name in known:
        print(f"{name!r} is a known name, but the snippet must import or define it.", file=sys.stderr)
    else:
        for near in difflib.get_close_matches(name, known, 1):
            print(f"The nearest known name is {near!r}.", file=sys.stderr)


def run() -> None:
    scratch = os.getcwd()
    # The real home was needed until now, to find the user's packages.
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=scratch, USERPROFILE=scratch)
    os.environ["PYTHONPATH"] = os.pathsep.join(roots)
    sys.path[:1] = [scratch, *roots]
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = os.path.join(folder, "snippet.py")
    sys.argv = [main.__file__]
    process = os.getpid()
    try:
        names = "prelude.py", "snippet.py"
        for code in [compile(read(name), os.path.join(folder, name), "exec") for name in names]:
            exec(code, vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        if os.getpid() == process:
            os.write(2, f"{marker}{type(error).__name__}{marker}".encode())
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        sys.path[:] = own_path  # a module of the project must not stand in for one that prints the error
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        if isinstance(error, NameError):
            hint(error)
        sys.exit(1)


this_module = sys.modules["__main__"]  # outlives its replacement
run()
