"""Setting the limits that a child inherits. Only Unix has them."""

import resource

from popzero.process.protocol import MIB

_DESCRIPTORS = 1024


def set_limit(kind: int, wanted: int) -> None:
    """Or as near to it as the system allows."""
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY and not 0 <= wanted <= hard:
        wanted = hard
    resource.setrlimit(kind, (wanted, hard))


def lift_inherited_limits() -> None:
    """A soft limit of the user's shell must not become a solution's verdict."""
    for kind in (
        resource.RLIMIT_CPU,
        resource.RLIMIT_AS,
        resource.RLIMIT_DATA,
        resource.RLIMIT_NPROC,
    ):
        try:  # noqa: SIM105 (contextlib would make the supervisor larger)
            set_limit(kind, resource.RLIM_INFINITY)
        except (ValueError, OSError):  # macOS has lower limits of its own
            pass
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < _DESCRIPTORS:
        set_limit(resource.RLIMIT_NOFILE, _DESCRIPTORS)


def allow_any_file_size() -> None:
    set_limit(resource.RLIMIT_FSIZE, resource.RLIM_INFINITY)


def allow_stack(memory_mib: float) -> None:
    # Threads take this as their default size too, so a huge finite value would refuse them.
    size = int((memory_mib + 64) * MIB) if memory_mib <= 1024 else resource.RLIM_INFINITY
    try:  # noqa: SIM105 (contextlib would make the supervisor larger)
        set_limit(resource.RLIMIT_STACK, size)
    except ValueError:  # some builds of Python for macOS may not change it
        pass
