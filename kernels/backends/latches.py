"""Proving that a flag, once on, can never be turned off."""

from dataclasses import replace

from blastodds.kernels.backends.exact import Proof, Walk
from blastodds.kernels.backends.exact_states import Mass, Packing
from blastodds.kernels.errors import RuleError
from blastodds.kernels.limits import PASSES
from blastodds.kernels.model.plan_nodes import Call, reads
from blastodds.kernels.plan import Plan

_PROOFS = 400_000  # exact work


def stays_on(plan: Plan, flag: str) -> bool | None:
    """Whether no number of turns could clear a flag that is on as they begin. None if it is off, or not known."""
    assert plan.turns
    test = Call(lambda n, s: not getattr(s, flag), reads=frozenset([flag]))  # type: ignore[arg-type]
    counts = plan.turns.counts if plan.turns.counts in reads([plan.turns]) else None
    loop = replace(plan.turns, until=test, endless=True, count=PASSES, counts=counts)
    packing = Packing(plan)
    proof = Proof(packing, _PROOFS)
    try:
        before = plan.body[: plan.body.index(plan.turns)]
        start = Walk(packing, _PROOFS).run(before, Mass({packing.start: 1}), (), reads([loop]))
        on = [state for state in start.weights if packing.value(state, flag)]
        stuck = [proof.never_ends(loop, state, ()) for state in on]
    except RuleError:
        return None
    return None if not on or proof.walk.work < 0 or any(stuck) != all(stuck) else stuck[0]
