"""Write a file whole or not at all, and never over the data that it came from."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import AssocError

PathName = str | os.PathLike[str]


@contextmanager
def replacing(path: PathName, inputs: Iterable[PathName] = ()) -> Iterator[Path]:
    """An empty draft to write to. If nothing fails, it takes the place of ``path``.

    The draft lies beside the target, so that it gets the permissions of that folder.
    """
    # Unlike Path's methods, these take "~draft.csv" as it is, and a loop of links is no error.
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if any(_same_file(target, source) for source in inputs):
        raise AssocError(f"Cannot write {path}: the data was read from it. Choose another name.")
    draft = target.with_name(f".draft-{os.urandom(6).hex()}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.is_file():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        problem = error.strerror or error
        raise AssocError(f"Cannot write {path}: {problem}. Check the path.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _same_file(one: PathName, other: PathName) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False
