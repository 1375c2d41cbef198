"""Making a bundle that fits the judge, and that needs nothing of this machine."""

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.model import Solution
from popzero.languages.bundling import Bundle, BundleJob, BundlePlan
from popzero.languages.bundling.local_files import needed_files, without_home_folders
from popzero.languages.family import bundler_of
from popzero.languages.table import language_of
from popzero.languages.toolchain import Toolchain
from popzero.process.runner import Runner


def make_bundle(solution: Solution, toolchain: Toolchain, plan: BundlePlan) -> Bundle:
    language = language_of(solution.path, toolchain.languages)
    if language is None:
        raise UserError(
            f"{files.shown(solution.path)}: no language has this suffix; name a source file, "
            "or add its language under [tool.popzero.languages] in pyproject.toml"
        )
    local = (macro.partition("=")[0] for macro in toolchain.local_macros)
    plan = plan._replace(undefined=tuple({*plan.undefined, *local} - {*plan.defined}))
    with Runner() as runner:
        job = BundleJob(solution, language, toolchain, plan, runner)
        bundle = _bundle(job)
        if plan.is_small or not plan.size_limit or len(bundle.content) <= plan.size_limit:
            return bundle
        small = _bundle(job._replace(plan=plan._replace(is_small=True)))
    if small.content == bundle.content:
        return bundle
    sizes = f"from {len(bundle.content):,} to {len(small.content):,} bytes"
    note = f"it was too large, so comments and unused parts of its libraries were dropped: {sizes}"
    return small._replace(warnings=(*small.warnings, note))


def _bundle(job: BundleJob) -> Bundle:
    bundle = bundler_of(job.language).bundle(job)
    needed = needed_files(bundle, job.solution.path, job.plan)
    faults = [f"it opens {path}, which the judge does not have" for path in needed]
    content = without_home_folders(bundle.content)
    return bundle._replace(content=content, faults=(*bundle.faults, *faults))
