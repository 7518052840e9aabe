"""A private folder for a moment's work."""

from tempfile import TemporaryDirectory


def scratch_folder() -> TemporaryDirectory[str]:
    """Windows cannot delete a file that a virus scanner holds, and that must not fail the work."""
    return TemporaryDirectory(prefix="gambeson-", ignore_cleanup_errors=True)
