"""Stands in front of the library's `multiprocessing`, and fits it to the sandbox when a bot imports it.

A bot has no sockets, so processes are started by `fork`. Under Landlock it has no /dev/shm, so locks are kept in shared
memory with no name; and on an old kernel it may not signal a child, so it asks the child to end through a pipe.
"""

import importlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def library() -> "Any":
    """Imports the real package, which takes this module's place."""
    path, here = sys.path[:], os.path.dirname(__file__)
    sys.path[:] = [folder for folder in path if folder != here]
    del sys.modules[__name__]
    try:
        return importlib.import_module(__name__)
    finally:
        sys.path[:] = path


def use_nameless_locks() -> None:
    import ctypes
    import mmap

    module: Any = importlib.import_module("_multiprocessing")
    named, pages = module.SemLock, []

    def nameless(kind: int, value: int, most: int, *_: object) -> object:
        pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return named._rebuild(address, kind, most, None)

    vars(nameless).update(SEM_VALUE_MAX=named.SEM_VALUE_MAX, _rebuild=named._rebuild)
    module.SemLock = nameless


def end_children_by_pipe() -> None:
    import _thread

    popen: Any = importlib.import_module("multiprocessing.popen_fork").Popen
    launch = popen._launch

    def obey(reader: int) -> None:
        if number := os.read(reader, 1):
            os._exit(128 + number[0])

    def launch_with_pipe(self: "Any", process: "Any") -> None:
        reader, writer = os.pipe()
        bootstrap = process._bootstrap
        process._bootstrap = lambda **named: _thread.start_new_thread(obey, (reader,)) and bootstrap(**named)
        launch(self, process)
        del process._bootstrap
        os.close(reader)
        self.orders = open(writer, "wb", buffering=0)  # noqa: SIM115

    def send(self: "Any", number: int) -> None:
        if self.poll() is None:
            try:
                self.orders.write(bytes([number]))
            except BrokenPipeError:
                return

    popen._launch, popen._send_signal = launch_with_pipe, send


def is_refused(act: "Any") -> bool:
    try:
        act()
    except PermissionError:
        return True
    except OSError:
        return False
    return False


def signal_a_child() -> None:
    child = os.fork()
    if not child:
        os._exit(0)
    try:
        os.kill(child, 0)
    finally:
        os.waitpid(child, 0)


package = library()
if sys.platform == "linux":
    contexts = package.context
    contexts._default_context._default_context = contexts._concrete_contexts["fork"]
    if is_refused(lambda: os.listdir("/dev/shm")):
        use_nameless_locks()
        # Shared values and arrays look there first.
        importlib.import_module("multiprocessing.heap").Arena._dir_candidates = []
        if is_refused(signal_a_child):
            end_children_by_pipe()
