"""Bring the counts of several processes to process 0, through the cache folder that they share.

Each process holds a lock on a file of its own for as long as it takes part, so that what a killed job left behind is
ignored, and two jobs that cannot be told apart are noticed instead of mixed.
"""

import hashlib
import os
import pickle
import platform
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from .counts import Counts

# Set alike in every process of a job by torchrun, accelerate, Slurm and MPI.
_LAUNCHER = ("MASTER_PORT", "TORCHELASTIC_RUN_ID", "SLURM_JOB_ID", "SLURM_STEP_ID", "PMIX_NAMESPACE")
_ADVICE = "Give every process of a job the same experiment_id, and each job its own."


def job_folder(cache: str, experiment_id: str | None, size: int) -> Path:
    """Where a job's processes meet. With no experiment_id and no launcher, a job is the children of one parent."""
    launcher = [os.environ.get(name) for name in _LAUNCHER]
    job = (size, experiment_id, launcher) if experiment_id or any(launcher) else (size, os.getppid())
    return Path(cache) / hashlib.sha256(repr(job).encode()).hexdigest()[:16]


class Seat:
    """One process's place in a job, from now until `leave`."""

    def __init__(self, folder: Path, rank: int, size: int, timeout: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.rank, self.size, self.timeout = folder, rank, size, timeout
        machine = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
        self.path = folder / f"{rank}-{machine}{os.getpid()}-{uuid.uuid4().hex}.seat"
        self.lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        self.lock.acquire()
        self.path.touch()

    def gather(self, counts: Counts) -> Counts | None:
        """Return everyone's counts in process 0, and None elsewhere. `counts` is left as it was."""
        if self.rank:
            self._hand_over(counts)
            return None
        self._wait(lambda: len(self._parcels()) == self.size - 1, "the other processes to call compute")
        parcels = self._parcels()
        total = Counts()
        for parcel in [pickle.dumps(counts), *(path.read_bytes() for path in parcels)]:
            total.merge(pickle.loads(parcel))
        for path in parcels:
            path.unlink()
        return total

    def leave(self) -> None:
        self.lock.release()
        _clear(self.path)

    def _hand_over(self, counts: Counts) -> None:
        parcel, draft = self.path.with_suffix(".counts"), self.path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(counts))
        draft.replace(parcel)
        try:
            self._wait(lambda: not parcel.exists(), "process 0 to call compute")
        finally:
            parcel.unlink(missing_ok=True)

    def _parcels(self) -> list[Path]:
        return [seat.with_suffix(".counts") for seat in self._seats() if seat.with_suffix(".counts").exists()]

    def _seats(self) -> list[Path]:
        """The seats whose processes are alive."""
        seats = [seat for seat in sorted(self.folder.glob("*.seat")) if seat == self.path or _is_held(seat)]
        holders = {tuple(seat.name.split("-")[:2]) for seat in seats}
        if len({rank for rank, _ in holders}) < len(holders):
            raise ValueError(f"Two running processes have the same process_id, so two jobs look alike. {_ADVICE}")
        return seats

    def _wait(self, done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + self.timeout
        while not done():
            if time.monotonic() > deadline:
                self._seats()  # a clash of jobs is the better explanation
                raise ValueError(
                    f"Process {self.rank} of {self.size} waited {self.timeout:g} s for {what}. "
                    f"All must share the folder {self.folder.parent}. {_ADVICE}"
                )
            time.sleep(0.01)


def _is_held(seat: Path) -> bool:
    try:
        with FileLock(seat.with_suffix(".lock"), timeout=0):
            seat.unlink(missing_ok=True)
    except Timeout:
        return seat.exists()
    _clear(seat)
    return False


def _clear(seat: Path) -> None:
    for suffix in (".seat", ".counts", ".draft", ".lock"):
        seat.with_suffix(suffix).unlink(missing_ok=True)
