"""Cases that all the solutions in a folder share: beside them, or in a subfolder."""

import re

from popzero.files import relative
from popzero.layouts import pairing
from popzero.layouts.description import Description, Pair
from popzero.layouts.loose import USUAL_CASE_FOLDERS
from popzero.layouts.search import by_name, roles
from popzero.layouts.search.folder import Folder
from popzero.model import CaseFiles


def cases_of(folder: Folder, stated: str = "") -> Description | None:
    """`stated` is the subfolder of cases given in another tool's settings, if any."""
    for name in (stated, *USUAL_CASE_FOLDERS):
        if name in folder.folders and _is_shared(folder.child(name), folder):
            return _in_child(folder, folder.child(name))
    if folder.cases and not by_name.is_split(folder, folder):
        return Description(
            "", cases=folder.pairs(folder.cases), folder=folder.path, new_cases=(folder.path, "")
        )
    others = [one for one in folder.children if not pairing.is_role_folder(one.name)]
    found = [one for one in others if _is_named_for_cases(one) and _is_shared(one, folder)]
    # A subfolder with any other name might be a problem that is not solved yet.
    if not found and len(others) == 1 and others[0].cases:
        found = [
            one
            for one in others
            if _is_shared(one, folder) and not by_name.near(folder, one.name.casefold())
        ]
    if not found and "problem.toml" in folder.files:  # it has no case yet
        return Description("", folder=folder.path, cases_folder=folder.path / USUAL_CASE_FOLDERS[0])
    if len(found) == 1:
        return _in_child(folder, found[0])
    cases = {
        f"{one.name}/{case.name}": Pair(*case.source)
        for one in found
        for case in pairing.find_cases(one.path)
        if isinstance(case.source, CaseFiles)
    }
    return (
        Description("", cases=cases, folder=folder.path, new_cases=(found[0].path, ""))
        if cases
        else None
    )


def place_of(found: Description) -> str:
    """Where the cases are, in words for a message."""
    place = found.cases_folder or (found.new_cases[0] if found.new_cases else found.folder)
    return "this folder" if relative(place) == "." else relative(place)


def _is_named_for_cases(child: Folder) -> bool:
    return bool(re.search(r"(?i)test|case|sample|example|secret|^(data|io)$", child.name))


def _is_shared(child: Folder, folder: Folder) -> bool:
    if not child.holds_cases or roles.solutions_in(child) or by_name.is_split(folder, child):
        return False
    # At the top of a repository, tests/ holds a folder for each of the problems around it.
    return (
        bool(child.cases)
        or "problem.toml" in folder.files
        or not any(_holds_sources(one) for one in folder.children if one is not child)
    )


def _holds_sources(folder: Folder) -> bool:
    below = (one for one in folder.children if one.name not in folder.links)
    return bool(roles.solutions_in(folder)) or any(
        _holds_sources(one) for one in below if not roles.role_of_folder(one, folder)
    )


def _in_child(folder: Folder, child: Folder) -> Description:
    has_settings = "problem.toml" in folder.files and "problem.toml" not in child.files
    return Description("", folder=(folder if has_settings else child).path, cases_folder=child.path)
