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
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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

_loads: Counter[tuple[Path, int]] = Counter()  # of metrics in this process, by job and rank
_failed: set[tuple[Path, int]] = set()


def job_folder(cache: str, experiment_id: str | None, size: int) -> Path:
    """Where a job's processes meet: by experiment_id, or else by their launcher, or else by their parent."""
    launcher = [os.environ.get(name) for name in _LAUNCHER]
    job = (size, experiment_id or (launcher if any(launcher) else os.getppid()))
    return Path(cache) / hashlib.sha256(repr(job).encode()).hexdigest()[:16]


class Seat:
    """One metric's place in a job. It is held from the load or a batch until the next `gather`."""

    def __init__(self, folder: Path, rank: int, size: int, timeout: float) -> None:
        self.folder, self.rank, self.size, self.timeout = folder, rank, size, timeout
        _loads[folder, rank] += 1
        self.number = _loads[folder, rank]
        self.leader: str | None = None  # the first process 0 that it saw
        self._lock: BaseFileLock | None = None
        self.take()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_lock": None}

    def take(self) -> None:
        if self._lock is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            machine = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
            with self._door():
                for slot in count():
                    self.path = self.folder / f"{self.rank}-{machine}{os.getpid()}-{slot}.seat"
                    if lock := _vacated(self.path):
                        self._lock = lock
                        break
                self.path.touch()
            self._sees_leader()

    @contextmanager
    def in_step(self) -> Iterator[None]:
        """After a failure, nothing can tell whether the next compute is a second try or the next epoch's."""
        if (self.folder, self.rank) in _failed:
            raise ValueError(
                "An earlier compute failed in this process, so it may be out of step with the others. Start the job "
                "again, or load the metric in every process with a new experiment_id."
            )
        _failed.add((self.folder, self.rank))
        yield
        _failed.remove((self.folder, self.rank))

    def gather(self, counts: Counts) -> Counts | None:
        """Return everyone's counts in process 0, and None elsewhere. `counts` is left as it was."""
        self.take()
        try:
            if self.rank == 0:
                return self._collect(counts)
            self._hand_over(counts)
            return None
        finally:
            with self._door():
                _clear(self.path)
                if self._lock:
                    self._lock.release()
                self._lock = None

    def _collect(self, counts: Counts) -> Counts:
        self._wait(lambda: len(self._parcels()) == self.size - 1, "the other processes to call compute")
        parcels, parts = self._parcels(), [pickle.loads(pickle.dumps(counts))]
        for leader, number, part in (pickle.loads(path.read_bytes()) for path in parcels):
            if leader != self.leader:
                raise ValueError(f"A process of an earlier job is still running, and looks like ours. {_ADVICE}")
            if number != self.number:
                raise ValueError(
                    "The processes called compute on different metrics. All must load their metrics, and compute "
                    "with them, in the same order."
                )
            parts.append(part)
        total, is_even = Counts(), len(set(map(len, parts))) == 1
        for part in parts:
            total.merge(part)
        for path in parcels:
            path.unlink()
        if is_even and len(total) and "ids" not in total.given:
            warnings.warn(_PADDED, stacklevel=4)
        return total

    def _hand_over(self, counts: Counts) -> None:
        self._wait(self._sees_leader, "process 0 to load the metric")
        parcel, draft = self.path.with_suffix(".counts"), self.path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps((self.leader, self.number, counts)))
        draft.replace(parcel)
        self._wait(lambda: not os.path.exists(parcel), "process 0 to call compute")

    def _sees_leader(self) -> bool:
        if self.leader is None:
            seats = self._seats() if self.rank else [self.path]
            self.leader = next((seat.name.split("-")[1] for seat in seats if seat.name.startswith("0-")), None)
        return self.leader is not None

    def _door(self) -> BaseFileLock:
        """Held to take or leave a seat, and to look at the others."""
        return FileLock(self.folder / "door.lock")

    def _parcels(self) -> list[Path]:
        return list(filter(os.path.exists, (seat.with_suffix(".counts") for seat in self._distinct_seats())))

    def _seats(self) -> list[Path]:
        """Those whose processes are alive."""
        with self._door():
            for seat in list(self.folder.glob("*.seat")):
                if seat != self.path and (lock := _vacated(seat)):
                    lock.release()
            return sorted(self.folder.glob("*.seat"))

    def _distinct_seats(self) -> list[Path]:
        seats = self._seats()
        holders = {tuple(seat.name.split("-")[:2]) for seat in seats}
        if len({rank for rank, _ in holders}) < len(holders):
            raise ValueError(f"Two running processes have the same process_id, so two jobs look alike. {_ADVICE}")
        return seats

    def _wait(self, done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + self.timeout
        while not done():
            if time.monotonic() > deadline:
                self._distinct_seats()  # a clash of jobs is the better explanation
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
