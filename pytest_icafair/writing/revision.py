"""Revise a draft after each run, until it passes and is short enough."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..contracts import CONTRACTS
from ..contracts.consistency import CHECKS
from ..scenario.library import shipped
from .draft import BRIEF, FUZZ, MAIN, SIDE_TESTS, WHITENED, Draft, as_text
from .known import Result, known_failures
from .pruning import TOO_LONG, label_of, most_failing, without_side_option, without_value

MOST_LINES = 50
_MOST_LEFT_OUT_OF_FUZZING = 8


class Revision:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        # Every test that has failed or was lost, with its first result, by its name.
        self.findings: dict[str, Result] = {}
        # The tests that pass the whole gate, although most of their variants fail it.
        self._surely_pass: set[str] = set()
        self._is_brief = False
        # The tests that were not skipped in the last run.
        self.n_judged = 0

    @property
    def text(self) -> str:
        return as_text(self.draft, brief=self._is_brief)

    def revise(self, results: Sequence[Result]) -> bool:
        """Change the draft so that these results would not recur. False if there is no need."""
        self.n_judged = sum(result.outcome != "skipped" for result in results)
        bad = [result for result in results if result.outcome in ("failed", "lost")]
        # A side effect fails every test, until its own test is listed as a known failure.
        side_effects = [each for each in bad if self._is_a_new_side_effect(each)]
        bad = side_effects or bad
        # The search would find the suite's failures again, until those are listed as known.
        is_search_due = not any(result.suite == MAIN for result in bad)
        for result in bad:
            if result.suite != FUZZ:
                self._revise_suite(result)
            elif is_search_due:
                self._revise_search(result)
        self._list_known_failures(results)
        is_shortened = self._shorten(results)
        return bool(bad) or is_shortened

    def _is_a_new_side_effect(self, result: Result) -> bool:
        is_new = result.suite == MAIN and result.name not in self.findings
        return is_new and result.can_be_known and _contract_of(result) in CHECKS

    def _revise_suite(self, result: Result) -> None:
        draft, scenario = self.draft, result.scenario
        if scenario.startswith("parity"):
            self.draft = replace(draft, like=None)
        elif scenario.startswith("promise") and not _is_a_finding(result):
            self._withdraw_promise(result)
        elif result.suite in SIDE_TESTS:
            name = (result.variant or "").partition(":")[0]
            self.draft = without_side_option(draft, result.suite, name, f"fails {scenario}")
        elif _is_stale(result) and result.name not in self.findings:
            self._surely_pass.add(result.name)
        else:
            self.findings.setdefault(result.name, result)
            if not result.can_be_known and scenario not in draft.left_out:
                self.draft = replace(
                    draft,
                    scenarios=(*draft.scenarios, f"!{glob.escape(scenario)}"),
                    left_out=draft.left_out | {scenario: _why_it_cannot_run(result)},
                )

    def _withdraw_promise(self, result: Result) -> None:
        """A promise that some options break may still hold with the defaults."""
        draft = self.draft
        broken = [each for each in draft.promises if result.scenario.startswith(f"promise-{each}")]
        promises = tuple(each for each in draft.promises if each not in broken)
        default_promises = draft.default_promises
        if result.suite == MAIN and draft.options:
            default_promises += tuple(each for each in broken if each != "options-matter")
        else:
            default_promises = tuple(
                each for each in default_promises if each not in result.scenario
            )
        self.draft = replace(draft, promises=promises, default_promises=default_promises)

    def _revise_search(self, result: Result) -> None:
        draft, arguments = self.draft, dict(self.draft.fuzz or {})
        listed = re.search(r"^awkward = \[(.*)\]", result.message, re.MULTILINE)
        conditions = re.findall(r'"([\w-]+)"', listed[1]) if listed else []
        if re.search(r"^n_channels", result.message, re.MULTILINE):
            conditions.append("more-channels")
        without = arguments.get("without", [])
        if not result.can_be_known:
            left_out = draft.left_out | {"fuzzing": _why_it_cannot_run(result)}
            self.draft = replace(draft, fuzz=None, left_out=left_out)
        elif conditions and len(without) < _MOST_LEFT_OUT_OF_FUZZING:
            arguments["without"] = [*without, conditions[-1]]
            self.draft = replace(draft, fuzz=arguments)
            name = f"fuzz ({' + '.join(conditions)})"
            self.findings[name] = replace(result, scenario=name)
            return
        self.findings["fuzz"] = result

    def is_settled(self, result: Result) -> bool:
        """Whether a test would end in the same way under the present known failures."""
        is_known = result.suite in (MAIN, FUZZ) and any(map(result.matches, self.draft.xfail))
        return result.outcome in ("skipped", "xfailed" if is_known else "passed")

    def _list_known_failures(self, results: Sequence[Result], by_cause: bool = True) -> None:
        tests = [
            each
            for each in results
            if each.suite in (MAIN, FUZZ)
            and each.outcome != "skipped"
            and each.scenario not in self.draft.left_out
        ]
        failed = [self.findings[each.name] for each in tests if each.name in self.findings]
        # A variant passes on one draw, which is luck if the fault shows on only some draws.
        n_failed = Counter(each.scenario for each in failed)
        n_run = Counter(each.scenario for each in tests)
        passed = [
            each
            for each in tests
            if each.name not in self.findings
            and (
                each.name in self._surely_pass
                or 2 * n_failed[each.scenario] <= n_run[each.scenario]
            )
        ]
        excusable = [each for each in failed if each.can_be_known]
        self.draft = replace(self.draft, xfail=known_failures(excusable, passed, by_cause=by_cause))

    def _shorten(self, results: Sequence[Result]) -> bool:
        """Bring the file down to its limit. True if its tests changed, and must be run again."""
        self._is_brief = False
        if self._is_too_long():
            self._is_brief = True
        if self._is_too_long():
            self._list_known_failures(results, by_cause=False)
        whole = self.draft
        self._drop_the_smaller_tests()
        if not self._is_too_long():
            return False
        if whole.options:
            # With fewer known failures there may be room for the smaller tests after all.
            self.draft = whole
            self._drop_values_that_fail_most(results)
        elif whole.scenarios != ("quick",):
            self.draft = replace(whole, scenarios=("quick",))
        else:
            return False
        return True

    def _drop_the_smaller_tests(self) -> None:
        for test in (WHITENED, BRIEF):
            for name in reversed(self.draft.side_options[test]):
                if self._is_too_long():
                    self.draft = without_side_option(self.draft, test, name, TOO_LONG)
        if self._is_too_long():
            self.draft = replace(self.draft, default_promises=(), like=None)

    def _drop_values_that_fail_most(self, results: Sequence[Result]) -> None:
        """Go on until the results so far would fit, since each further run takes long."""
        while self.draft.options and self._is_too_long():
            failed = [each for each in results if each.name in self.findings]
            name, value = most_failing(self.draft.options, failed, results)
            self.draft = without_value(self.draft, name, value)
            results = [each for each in results if label_of(name, value) not in each.values]
            self._list_known_failures(results, by_cause=False)
        # The remaining values are combined into other variants, which these globs may not match.
        self.draft = replace(self.draft, xfail={})

    def _is_too_long(self) -> bool:
        return self.text.count("\n") > MOST_LINES


def _why_it_cannot_run(result: Result) -> str:
    return "fails only in some runs" if _is_stale(result) else result.reason


def _contract_of(result: Result) -> str | None:
    return next((each.contract for each in shipped() if each.name == result.scenario), None)


def _is_a_finding(result: Result) -> bool:
    """Whether a promise's test shows a fault, and not that the target makes no such promise."""
    if result.suite != MAIN or not result.can_be_known or "cannot be made" in result.message:
        return False
    contract = _contract_of(result)
    is_a_further_test = contract is not None and CONTRACTS[contract].promise != contract
    is_a_crash_or_a_low_score = "promised" not in result.message
    return is_a_further_test or is_a_crash_or_a_low_score


def _is_stale(result: Result) -> bool:
    return result.message.startswith("The xfail entry")
