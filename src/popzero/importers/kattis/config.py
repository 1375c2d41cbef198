"""A package's YAML files. Every value is kept as text, so that flags stay as they were written."""

from collections.abc import Mapping
from dataclasses import dataclass

from popzero.errors import UserError
from popzero.importers.package import Package


@dataclass(frozen=True)
class Config:
    place: str
    entries: Mapping[str, object]

    def has(self, key: str) -> bool:
        return self.entries.get(key, "") not in ("", "~", "null")

    def text(self, key: str, default: str = "") -> str:
        value = self.entries[key] if self.has(key) else default
        if not isinstance(value, str):
            raise UserError(f"{self.place}: {key} should be a single value")
        return value

    def words(self, key: str) -> list[str]:
        """A list, or one string of words."""
        value = self.entries[key] if self.has(key) else ""
        words = value.split() if isinstance(value, str) else value
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise UserError(f"{self.place}: {key} should be a list of words")
        return words

    def section(self, key: str) -> "Config":
        return _config(f"{self.place}: {key}", self.entries[key] if self.has(key) else {})


def load(package: Package, path: str) -> Config:
    """A file that is not there is empty."""
    if path not in package.files:
        return Config(path, {})
    import yaml

    try:
        return _config(path, yaml.load(package.text(path), yaml.BaseLoader) or {})
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise UserError(f"{path}: not valid YAML: {cause[:200]}") from None


def _config(place: str, value: object) -> Config:
    if not isinstance(value, dict):
        raise UserError(f"{place} should hold keys and values")
    return Config(place, value)
