"""Results that no separator gave, for reports that need particular ones."""

import itertools

from pytest_icafair.gates.verdict import Verdict

_PLACES = itertools.count()


def result(separator="f", scenario="s", scores=(10.0, 12.0, 17.0), **fields):
    verdict = Verdict(
        scenario, "passed", separator=separator, suite=separator, study=scenario, seed=0
    )
    usual = {"kind": "accuracy", "record": "scenario", "metric": "SINR" if scores else None}
    usual |= {"scores_db": list(scores), "fingerprints": [0.0] * len(scores), "trials": len(scores)}
    usual["headline"] = fields.get("cause")
    place = next(_PLACES)
    return (
        vars(verdict)
        | usual
        | {
            "test": f"t{place}",
            "place": place,
            "libraries": {},
            "aliases": [],
            "is_narrowed": False,
        }
        | fields
    )


def measured(separator="f", study="study", scores=(10.0, 12.0, 17.0), **swept):
    name = "-".join(map(str, [study, *swept.values()]))
    fields = {"kind": "measurement", "outcome": "measured", "swept": swept, "parameters": swept}
    return result(separator, name, scores, study=study, **fields)


def variant(label, scenario="s", **fields):
    return result(f"f({label})", scenario, suite="f", variant=label, **fields)
