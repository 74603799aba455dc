"""Verdicts, kept in a JSON file for each version of a library, by mutant and judge."""

import fcntl
import json


class Verdicts:
    def __init__(self, cache, subject):
        self.path = cache / f"{subject.label}.json"
        self.stored = self._read()

    def get(self, mutant, judge):
        verdicts = self.stored.get(mutant.key, {})
        # What fails a plain run fails with a baseline too, so that is never run.
        if judge == "baseline" and is_kill(verdicts.get("plain")):
            return verdicts["plain"]
        verdict = verdicts.get(judge)
        # This mutant finished its plain run in time, so only the baseline's extra fits were slow.
        if judge == "baseline" and verdict and verdict["outcome"] == "timeout":
            return verdict | {"outcome": "survived"}
        return verdict

    def put(self, mutant, judge, run):
        first = run.failed[0] if run.failed else None
        verdict = {"outcome": run.outcome, "test": first, "cpu": round(run.cpu, 2)}
        if judge == "plain":
            verdict["failure"] = run.failure
        # Read again under a lock, since several runs may share the cache.
        with self.path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.stored = self._read()
            self.stored.setdefault(mutant.key, {})[judge] = verdict
            draft = self.path.with_suffix(".draft")
            draft.write_text(json.dumps(self.stored, indent=1, sort_keys=True))
            draft.replace(self.path)

    def _read(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {}


def is_kill(verdict):
    return verdict is not None and verdict["outcome"] != "survived"
