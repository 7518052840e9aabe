"""Makes temporary folders."""

from tempfile import TemporaryDirectory


def scratch_folder() -> TemporaryDirectory[str]:
    """Clean-up may fail quietly, because Windows cannot delete what a virus scanner holds."""
    return TemporaryDirectory(prefix="gambeson-", ignore_cleanup_errors=True)
