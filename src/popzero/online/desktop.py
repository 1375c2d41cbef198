"""The clipboard and the browser."""

import contextlib
import os
import sys
from collections.abc import Iterator

from popzero.core.errors import UserError
from popzero.online.addresses import parse_url


def copy(text: str) -> bool:
    try:
        import pyperclip
    except ModuleNotFoundError:
        return False
    try:
        with _silenced():
            pyperclip.copy(text)
            # It does not notice when its helper program fails.
            return pyperclip.paste().splitlines() == text.splitlines()
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False


def paste() -> str:
    import pyperclip

    try:
        return pyperclip.paste()
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        raise UserError("the clipboard cannot be read here; use --statement - and paste") from None


def browse(url: str) -> bool:
    import webbrowser

    parse_url(url)  # web pages only
    # With no screen it would pick a text browser, which takes over the terminal.
    has_screen = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    with _silenced():
        return (has_screen or sys.platform in ("darwin", "win32")) and webbrowser.open(url)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Discard output. A program started here may run on, and would keep our output pipe open."""
    sys.stdout.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with open(os.devnull, "wb") as nowhere:
            for stream in saved:
                os.dup2(nowhere.fileno(), stream)
        yield
    finally:
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)
