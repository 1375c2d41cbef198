"""Show how much the caches hold, or clear them. Clearing loses nothing that cannot be made again.

A workspace has a cache of its own, in .popzero/. All other folders share ~/.cache/popzero.

examples:
  popzero cache
  popzero cache --clear
"""

from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import Shared, flag
from popzero.core import cache, files
from popzero.core.files import shown
from popzero.report import run_json

_LABELS = {
    "build": "builds",
    "cases": "generated cases",
    "valid": "validated inputs",
    "stress": "stress findings",
    "limits": "time limits",
    "written": "files from exec",
    "sources": "package sources",
}


class Options(NamedTuple):
    clear: bool = flag("delete everything in the caches")
    json: bool = Shared.json


def execute(options: Options, context: Context) -> int:
    caches, documents = context.workspace().toolchain.cache, []
    for folder in caches.candidates:
        usage = cache.usage_of(folder)
        sizes = {
            kind: sum(entry.size for entry in usage if entry.kind == kind) for kind in cache.KINDS
        }
        total_mib = sum(sizes.values()) / 2**20
        if options.clear:
            cache.clear(folder)
        documents.append({"folder": shown(folder), "bytes": sum(sizes.values()), "kinds": sizes})
        if options.json:
            continue
        if options.clear:
            console.say(f"{shown(folder)}: cleared {total_mib:,.1f} MiB")
            continue
        console.say(f"{shown(folder)}: {total_mib:,.1f} MiB, of at most {caches.limit_mib:,g}")
        for kind in filter(sizes.get, sizes):
            console.say(f"  {_LABELS.get(kind, kind):<18}{sizes[kind] / 2**20:>9,.1f} MiB")
    if options.clear:
        files.clear_leftovers()
    if options.json:
        console.show_json(
            {"format": run_json.FORMAT, "cleared": options.clear, "caches": documents}
        )
    return 0
