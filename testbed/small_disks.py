"""File systems in memory that are small enough to fill. Mounting one takes a privilege."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

MEGABYTE = 2**20


class SmallDisk:
    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def leaving(self, megabytes):
        """Another program's file takes all the rest."""
        filler = self.folder / "filler"
        size = shutil.disk_usage(self.folder).free - megabytes * MEGABYTE
        try:
            self._append(filler, size)
            yield
        finally:
            filler.unlink()

    def take_what_was_freed(self):
        self._append(self.folder / "filler", shutil.disk_usage(self.folder).free)

    def _append(self, path, size):
        with suppress(OSError), path.open("ab") as file:  # Others write to it meanwhile.
            file.write(bytes(size))


@contextmanager
def small_disk(megabytes):
    """None if this process may not mount one."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield SmallDisk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
