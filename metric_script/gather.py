"""Bring the counts of several processes to process 0, through the cache folder that they share.

Each process holds a lock for as long as it takes part, so that what a killed job left behind is ignored, and two jobs
that cannot be told apart are noticed instead of mixed. Lock files are used again and never deleted: another process
may have one open.
"""

import hashlib
import os
import pickle
import platform
import time
import warnings
from collections.abc import Callable
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from .counts import Counts

# Set alike in every process of a job by torchrun, accelerate, Slurm and MPI.
_LAUNCHER = ("MASTER_PORT", "TORCHELASTIC_RUN_ID", "SLURM_JOB_ID", "SLURM_STEP_ID", "PMIX_NAMESPACE")
_PADDED = (
    "Every process added as many rows as the others. If a sampler evened them out, as DistributedSampler does, some "
    "rows are scored twice. Pass each row's ID as ids, and it counts once."
)
_ADVICE = "Give every process of a job the same experiment_id, and each job its own."


def job_folder(cache: str, experiment_id: str | None, size: int) -> Path:
    """Where a job's processes meet: by experiment_id, or else by their launcher, or else by their parent."""
    launcher = [os.environ.get(name) for name in _LAUNCHER]
    job = (size, experiment_id or (launcher if any(launcher) else os.getppid()))
    return Path(cache) / hashlib.sha256(repr(job).encode()).hexdigest()[:16]


class Seat:
    """One process's place in a job, from now until `leave`."""

    def __init__(self, folder: Path, rank: int, size: int, timeout: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.rank, self.size, self.timeout = folder, rank, size, timeout
        machine = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
        self._door = FileLock(folder / "door.lock", thread_local=False)  # held to take a seat or to look at others'
        with self._door:
            for slot in count():
                self.path = folder / f"{rank}-{machine}{os.getpid()}-{slot}.seat"
                if lock := _vacated(self.path):
                    self.lock = lock
                    break
            self.path.touch()

    def gather(self, counts: Counts) -> Counts | None:
        """Return everyone's counts in process 0, and None elsewhere. `counts` is left as it was."""
        if self.rank:
            self._hand_over(counts)
            return None
        self._wait(lambda: len(self._parcels()) == self.size - 1, "the other processes to call compute")
        parcels = self._parcels()
        parts = [pickle.loads(own) for own in (pickle.dumps(counts), *(path.read_bytes() for path in parcels))]
        total, is_even = Counts(), len(set(map(len, parts))) == 1
        for part in parts:
            total.merge(part)
        for path in parcels:
            path.unlink()
        if is_even and len(total) and "ids" not in total.given:
            warnings.warn(_PADDED, stacklevel=4)
        return total

    def leave(self) -> None:
        with self._door:
            _clear(self.path)
            self.lock.release()

    def _hand_over(self, counts: Counts) -> None:
        parcel, draft = self.path.with_suffix(".counts"), self.path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(counts))
        draft.replace(parcel)
        try:
            self._wait(lambda: not os.path.exists(parcel), "process 0 to call compute")
        finally:
            parcel.unlink(missing_ok=True)

    def _parcels(self) -> list[Path]:
        return list(filter(os.path.exists, (seat.with_suffix(".counts") for seat in self._seats())))

    def _seats(self) -> list[Path]:
        """The seats whose processes are alive."""
        with self._door:
            for seat in list(self.folder.glob("*.seat")):
                if seat != self.path and (lock := _vacated(seat)):
                    lock.release()
            seats = sorted(self.folder.glob("*.seat"))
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


def _vacated(seat: Path) -> BaseFileLock | None:
    """The seat's lock, if nobody holds it. What its last holder left is then removed."""
    rank, _, slot = seat.stem.split("-")
    lock = FileLock(seat.with_name(f"{rank}-{slot}.lock"), thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        return None
    for left in list(seat.parent.glob(f"{rank}-*-{slot}.seat")):
        _clear(left)
    return lock


def _clear(seat: Path) -> None:
    for suffix in (".counts", ".draft", ".seat"):
        seat.with_suffix(suffix).unlink(missing_ok=True)
