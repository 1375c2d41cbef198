"""The cases under data/, and the flags that its groups give to the output validator."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from popzero.errors import UserError
from popzero.importers.kattis.config import Config, load
from popzero.importers.package import Package
from popzero.workspace.drafts import Pair
from popzero.workspace.pairing import is_role_folder

_JUDGED = ("data/sample/", "data/secret/")
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_FLAG_KEYS = ("output_validator_flags", "output_validator_args")


def read_cases(package: Package) -> dict[str, Pair]:
    for path in package.files:
        if path.startswith(_JUDGED) and ".files/" in path:
            raise UserError(
                f"{path} is a per-case file for the solution, which popzero cannot give"
            )
        if (
            path.startswith(_JUDGED)
            and path.endswith(".ans")
            and _input_of(path) not in package.files
        ):
            raise UserError(f"{path} is an answer with no input; get the whole package")
    return {
        _case_name(stem): Pair(package.files[f"{stem}.in"], package.files.get(f"{stem}.ans"))
        for stem in _stems(package)
    }


def read_configs(package: Package) -> dict[str, Config]:
    """The YAML file of each group and case that has one, by its path less the suffix."""
    configs = {
        str(PurePosixPath(path).parent): load(package, path)
        for path in package.files
        if (path.startswith(_JUDGED) or path.count("/") == 1)
        and path.startswith("data/")
        and Path(path).name in _GROUP_FILES
    }
    for stem in _stems(package):
        if f"{stem}.yaml" in package.files and f"{Path(stem).name}.yaml" not in _GROUP_FILES:
            configs[f"{stem}.in"] = load(package, f"{stem}.yaml")
    for config in configs.values():
        if config.words("args"):
            raise UserError(f"{config.place} gives the solution args, which popzero cannot pass")
    return configs


def validator_flags(package: Package, configs: Mapping[str, Config]) -> dict[str, list[str]]:
    """The flags by group or case, where they differ from those inherited. "" is the whole."""
    stated = {
        place: config.words(key)
        for place, config in configs.items()
        for key in _FLAG_KEYS
        if key in config.entries
    }
    flags = {
        _case_name(f"{place}/").rstrip("/"): stated[place]
        for place in stated
        if not place.endswith(".in")
    }
    flags.setdefault("", [])
    for stem in sorted(_stems(package)):
        places = [f"{stem}.in", *map(str, PurePosixPath(stem).parents)]
        wanted = next((stated[place] for place in places if place in stated), [])
        # popzero cannot tell the case secret/a from the group secret/a, so check each case.
        name = _case_name(stem)
        holders = [name, *map(str, PurePosixPath(name).parents), ""]
        if next(flags[holder] for holder in holders if holder in flags) != wanted:
            flags[name] = wanted
    names = [PurePosixPath(_case_name(stem)) for stem in _stems(package)]
    in_use = {"", *(str(holder) for name in names for holder in (name, *name.parents))}
    return {group: words for group, words in flags.items() if group in in_use}


def _stems(package: Package) -> list[str]:
    inputs = (path for path in package.files if path.startswith(_JUDGED) and path.endswith(".in"))
    return [path.removesuffix(".in") for path in inputs]


def _input_of(answer: str) -> str:
    return answer.removesuffix(".ans") + ".in"


def _case_name(stem: str) -> str:
    """A group that is named `input` or `out` would be read as a folder of only those."""
    _, *groups, case = stem.split("/")
    return "/".join([*(f"{name}_group" if is_role_folder(name) else name for name in groups), case])
