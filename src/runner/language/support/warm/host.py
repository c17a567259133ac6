"""Runs an unchanged Python script once for each call, in a fork of this warm interpreter.

The arguments are the script and its own arguments. docs/design.md has the lines that pass on descriptor 3. An
interpreter that cannot run this file ends before it says that it is ready, and the bot runs cold.
"""

import sys

# Until the bot runs, nothing may be imported from its folder.
if sys.path[:1] == [""]:
    del sys.path[0]
AT_START = set(sys.modules)

import atexit
import builtins
import gc
import io
import os

# Not `typing.TYPE_CHECKING`: each module that is loaded makes a fork dearer.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# Modules that can be imported ahead of time, since that prints nothing and fixes nothing that a call changes.
SHAREABLE = """
    abc argparse array ast base64 bisect collections collections.abc contextlib copy csv dataclasses datetime decimal
    enum fractions functools glob hashlib heapq itertools json logging math numbers numpy operator pathlib pickle pprint
    queue random re shutil sqlite3 statistics string struct subprocess textwrap threading time traceback types typing
    warnings zlib __future__
"""
SCRIPT = sys.argv[1]
PATH = os.path.join(os.getcwd(), SCRIPT) if sys.version_info >= (3, 9) else SCRIPT
FOLDER = os.path.dirname(os.path.realpath(SCRIPT))
MOST_SOURCES = 32
CONTROL = 3


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def compiled(source: bytes) -> "CodeType | None":
    """The code, unless the compiler has something to say of it, which each call must then hear."""
    stderr, sys.stderr = sys.stderr, io.StringIO()
    try:
        code = compile(source, PATH, "exec", dont_inherit=True)
        return None if sys.stderr.tell() else code
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    finally:
        sys.stderr = stderr


def preload() -> None:
    """Imports the shareable modules that the bot's import lines name."""
    files = sorted(os.listdir(FOLDER))
    sources = [PATH] + [os.path.join(FOLDER, name) for name in files if name.endswith(".py")][:MOST_SOURCES]
    named = set()
    for source in sources:
        for statement in read(source).decode("latin-1").replace(";", "\n").splitlines():
            words = statement.replace(",", " ").split()
            if words[:1] in (["import"], ["from"]):
                named.update(words[1:] if words[0] == "import" else words[1:2])
    for name in sorted(named.intersection(SHAREABLE.split())):
        try:
            __import__(name)
        except ImportError:
            continue
    # A file of the bot's own, such as `heapq.py`, must win over the library's, even for the library.
    loaded = set(sys.modules) - AT_START
    if loaded.intersection(name.partition(".")[0] for name in files if name.endswith(".py") or "." not in name):
        for name in loaded:
            del sys.modules[name]


def serve() -> "tuple[list[str], CodeType | None]":
    """Forks for each call. Returns in each child, with the call's words and the script's code."""
    source = read(PATH)
    code = compiled(source)
    gc.collect()
    gc.freeze()
    child = 0
    os.write(CONTROL, b"ready 2\n")
    while True:
        call = os.read(CONTROL, 256)
        if not call:
            os._exit(0)
        if child:
            os.waitpid(child, 0)
        latest = read(PATH)
        if latest != source:
            source, code = latest, compiled(latest)
        child = os.fork()
        if not child:
            return call.decode().split(), code if source else None
        # Left unreaped, the child keeps its CPU time for the supervisor to read.
        ended = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        try:
            os.killpg(child, 9)
        except OSError:
            pass
        assert ended is not None
        os.write(CONTROL, b"%d\n" % (ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status))


def become_the_script(words: "list[str]") -> "dict[str, object]":
    """Gives this process what a cold one starts with, and returns the script's globals."""
    os.setpgid(0, 0)
    os.close(CONTROL)
    name, _, value = words[1].partition("=")
    os.environ[name] = value
    sys.argv[:] = [*sys.argv[1:], words[0]]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[1:] = sys.argv
    # `random` seeds itself after a fork.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__loader__=LOADER, __builtins__=builtins, __file__=PATH, __cached__=None)
    # From Python 3.14 a module's annotations are worked out when they are first read, unless it has some already.
    if sys.version_info < (3, 14):
        vars(main).update(__annotations__={})
    return vars(main)


def status_of(error: BaseException) -> int:
    """Reports an exception that ended the script, as the interpreter would."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 0xFF
        print(error.code, file=sys.stderr)
        return 1
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    try:
        sys.excepthook(type(error), error.with_traceback(frames), frames)
    except SystemExit as chosen:
        return status_of(chosen)
    return -2 if isinstance(error, KeyboardInterrupt) else 1


def flush(files: "list[object]") -> bool:
    flushed = True
    for file in files:
        try:
            if not getattr(file, "closed", True):
                getattr(file, "flush")()  # noqa: B009
        except Exception:  # noqa: BLE001
            flushed = False
    return flushed


def leave(status: int) -> None:
    """Ends as the interpreter would, but takes apart only what the script made."""
    # C libraries have buffers of their own, which only the long way out empties.
    if "ctypes" in sys.modules and status >= 0:
        sys.exit(status)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not flush([sys.stdout, sys.stderr]):
        status = 120
    flush([thing for thing in gc.get_objects() if type(thing) in BUFFERED])
    for name in ["__main__", *(sys.modules.keys() - SHARED)]:
        sys.modules.pop(name, None)
    gc.collect()
    flush([sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__])
    if status < 0:
        signals = __import__("_signal")
        signals.signal(-status, signals.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


preload()
sys.path.insert(0, FOLDER)
BUFFERED = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}
# Held, so that this module outlives its place in `sys.modules`.
SERVER = sys.modules["__main__"]
SHARED = set(sys.modules)
LOADER = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", PATH)

words, script = serve()
try:
    if script is None:
        # Whatever is wrong with the script, the interpreter says it best.
        become_the_script(words)
        os.execv(sys.executable, [sys.executable, *sys.argv])
    exec(script, become_the_script(words))  # noqa: S102
    outcome = 0
except BaseException as failure:  # noqa: BLE001
    outcome = status_of(failure)
leave(outcome)
