"""A job with the snapshots of its programs, for a machine that shares no disk with ours."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from stress.campaign.job import Job
from stress.errors import StressError
from stress.programs import rebuild
from stress.run import BuildSettings, Program, take_snapshot


@cache
def installed_version() -> str:
    """A hash of this installation's code. Another version may number the cases otherwise."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] != "bundled":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@dataclass(frozen=True)
class JobBundle:
    job: Job
    files: dict[Program, dict[Path, bytes]]  # each snapshot's files, by the user's paths

    @classmethod
    def pack(cls, job: Job) -> "JobBundle":
        files = {}
        programs = job.programs.all
        for program in (*programs, *(p.plain for p in programs if p.plain)):
            if program.is_command:
                cause = f"the command `{program.name}` cannot travel to a cluster"
                remedy = "Name a source file. For another language, add it in problem.toml."
                raise StressError(cause, remedy)
            snapshot = program.snapshot
            files[program] = {path: snapshot.copy_of(path).read_bytes() for path in snapshot.files}
        return cls(job, files)

    def unpack(self) -> dict[Program, Program]:
        """Build on this machine, once for all its workers. Returns each program's build."""
        arrived = [
            replace(program, snapshot=take_snapshot(program.snapshot, files, BuildSettings()))
            for program, files in self.files.items()
        ]
        return dict(zip(self.files, rebuild(self.job.problem, arrived), strict=True))
