"""Competitive Companion's JSON in a file: as it was sent, or as CPH keeps it, in a .prob file."""

import re
from dataclasses import replace

from popzero.importers.companion import parse_json, read_delivery
from popzero.importers.package import Package
from popzero.importers.parts import sources_in, warned
from popzero.workspace import values
from popzero.workspace.drafts import Draft


def read_folder(package: Package) -> list[Draft]:
    """CPH's files, beside the sources that they belong to."""
    return [
        draft
        for path in package.files
        if path.endswith(".prob")
        for draft in values.within(path, lambda name: read_file(package, name), path)
    ]


def read_file(package: Package, path: str) -> list[Draft]:
    """A contest may be saved as a list."""
    document = parse_json(package.text(path).encode())
    payloads = document if isinstance(document, list) and document else [document]
    return [_draft(package, payload) for payload in payloads]


def _draft(package: Package, payload: object) -> Draft:
    draft = read_delivery(payload).draft
    assert isinstance(payload, dict)
    if not re.match(r"https?://", draft.settings["url"]):  # CPH's own problems have a path there
        draft = replace(draft, settings={**draft.settings, "url": None})
    # Only a file in the package is copied: the path is wherever CPH once saw it.
    source = re.split(r"[/\\]", str(payload.get("srcPath")))[-1]
    if source in sources_in(package):
        draft = replace(draft, solutions={source: package.files[source]})
    if checker := payload.get("customCheckerPath"):
        draft = warned(
            draft,
            f"CPH's checker {checker} is left out, so only the stored answers are accepted; "
            "rewrite it as check.py",
        )
    return draft
