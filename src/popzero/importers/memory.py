"""Memory limits that an interpreter exceeds before it has read the solution."""

from pathlib import Path

from popzero.importers.parts import warned
from popzero.languages.table import language_of
from popzero.workspace.drafts import Draft
from popzero.workspace.root import Workspace

_START_UP_MIB = {"python": 16, "pypy": 80, "java": 48, "javascript": 48}  # rounded up
_COMPILED_MIB = 4


def with_memory_warning(draft: Draft, workspace: Workspace) -> Draft:
    """The limit stays as the judge states it."""
    rows = (language_of(Path(name), workspace.toolchain.languages) for name in draft.solutions)
    names = {row.name for row in rows if row} or {"python"}
    if "python" in names and "pypy" in workspace.settings.get("python", ""):
        names.add("pypy")
    needed, language = max((_START_UP_MIB.get(name, _COMPILED_MIB), name) for name in names)
    limit = draft.settings.get("memory_limit")
    if not limit or limit >= needed:
        return draft
    warning = (
        f"the memory limit of {limit:g} MiB may be too small for {language} to start "
        f"(allow {needed} MiB); if every case is MLE, raise memory_limit"
    )
    return warned(draft, warning)
