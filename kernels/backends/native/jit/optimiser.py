"""Running LLVM's optimiser, and between its runs, making the function of one trial into that of a block."""

import re
from itertools import cycle
from typing import Any

from llvmlite import binding
from llvmlite.binding import parse_assembly

from blastodds.kernels.backends.native.jit.chips import Chip, target_machine
from blastodds.kernels.backends.native.jit.frame import ALL_TRIALS, ONE_TRIAL, TRIAL
from blastodds.kernels.backends.native.jit.list_room import with_room
from blastodds.kernels.backends.native.jit.markers import FAULTS, NEW_ROOM, THE_NUMBERS, THE_STATE, TOO_BIG, TOO_LONG
from blastodds.kernels.backends.native.jit.vector import ssa
from blastodds.kernels.backends.native.jit.vector.masks import COUNT, Vectorised
from blastodds.kernels.backends.native.memory import FAULT
from blastodds.kernels.backends.native.sizes import LONG_LISTS, NUMBERS, OUTGROW, SHORT_LISTS

_TRIAL = re.compile(rf"^define [^\n]*@{TRIAL}\(.*?^}}$", re.M | re.S)
_TRAP = re.compile(rf"^declare void @({FAULTS}|{TOO_BIG}|{TOO_LONG})\(\)", re.M)
_ACCESS = re.compile(r"(= load|^  store)( (?:i64|i32|i8|double)\b.*)(, align \d)", re.M)
_APART = re.compile(r'(?:(?<=load)|(?<=store)) atomic|(?: syncscope\("\w+"\))? unordered(?=, align)')
_TO_SSA = "instruction_combine", "simplify_cfg", "sroa", "instruction_combine", "aggressive_dce"
_TO_READ = "lower_switch", "loop_simplify", "lcssa", "strip_symbols", "instruction_namer"


def of_the_engine(module: Any, chip: Chip) -> Any:
    """One of the engine's own kernels, whose plain loops LLVM vectorises. Its faults are only statuses."""
    module.link_in(parse_assembly(f"define void @{FAULTS}() alwaysinline {{ ret void }}"))
    module.get_function(FAULTS).linkage = "internal"
    return _run(_run(module, chip, 0), chip, 3, vectorise=True)


def over_trials(module: Any, chip: Chip, cells: list[str], outgrown: int) -> tuple[Any, bool]:
    """The module with ALL_TRIALS and ONE_TRIAL defined, and whether the first is in vectors.

    `cells` has the type of each column that a trial is handed.
    """
    declared = {function.name for function in module.functions if function.is_declaration}
    # Inline first. Optimised alone, a step may choose a field by a computed address, which would stay in memory.
    module = _run(module, chip, 0)
    if declared & {THE_NUMBERS, THE_STATE}:
        handed = rf"call ptr @({THE_NUMBERS}|{THE_STATE})\(\)"
        module = parse_assembly(re.sub(handed, r"getelementptr i8, ptr %\1, i64 0", str(module)))
    module = parse_assembly(_TRAP.sub(r"\g<0> noreturn", _kept_apart(str(_run(module, chip, "sroa")))))
    if NEW_ROOM in declared:
        text = str(_run(module, chip, *_TO_SSA, *_TO_READ))
        module = _run(parse_assembly(_TRIAL.sub(lambda trial: with_room(trial[0]), text)), chip.plain, 2, unroll=True)
    text = _APART.sub("", str(_run(_run(module, chip.plain, 2, unroll=True), chip, *_TO_READ)))
    text, vectorised = _with_block(text, chip, cells, outgrown)
    return _run(parse_assembly(text), chip, 2), vectorised


def _kept_apart(text: str) -> str:
    """Make each load and store unlike its neighbours, by a weak kind of atomicity that changes nothing else.

    LLVM would merge those on the two sides of an `if` into one, whose address would then differ from trial to trial.
    """
    scopes = cycle(range(61))
    return _ACCESS.sub(lambda one: f'{one[1]} atomic{one[2]} syncscope("s{next(scopes)}") unordered{one[3]}', text)


def _with_block(text: str, chip: Chip, cells: list[str], outgrown: int) -> tuple[str, bool]:
    before, trial, after = text.partition(_TRIAL.findall(text)[0])
    parameters = ssa.read(trial)[0]
    exits = {FAULTS: f"ret i64 {FAULT}"}
    for name, what in (TOO_LONG, LONG_LISTS if outgrown & SHORT_LISTS else SHORT_LISTS), (TOO_BIG, NUMBERS):
        exits[name] = f"call void @{OUTGROW}(i64 {what})\n{exits[FAULTS]}"
    one_trial = re.sub(
        rf"(?:tail )?call void @({FAULTS}|{TOO_BIG}|{TOO_LONG})\(\).*\n *unreachable",
        lambda trap: exits[trap[1]],
        trial,
    ).partition("\n")[2]
    try:
        vectors = Vectorised(trial, len(cells), chip, exits, assuming=not outgrown & NUMBERS)
        body, declared, readable, vectorised = vectors.body, vectors.declared, vectors.readable, True
    except ssa.Unsupported:
        body, declared, readable, vectorised = _one_by_one(parameters, cells), {}, {}, False
    sure = {name: f" align 8 dereferenceable({size})" for name, size in readable.items() if size}
    head = ", ".join(
        f"ptr noalias{sure.get(one.text, '')} {one.text}" if one.type == "ptr" else str(one) for one in parameters
    )
    rest = re.sub(rf"^declare .*@({ONE_TRIAL}|{ALL_TRIALS})\(.*", "", before + after, flags=re.M)
    return "\n".join([
        rest,
        f"declare void @{OUTGROW}(i64) cold",
        *(line for name, line in declared.items() if f"@{name}(" not in rest),
        f"define internal i64 @{ONE_TRIAL}({head}) alwaysinline {{\n{one_trial}",
        f"define internal i64 @{ALL_TRIALS}({head}, i64 {COUNT}) {' '.join(chip.attributes)} {{\n{body}\n}}",
    ]), vectorised  # fmt: skip


def _one_by_one(parameters: list[ssa.Value], cells: list[str]) -> str:
    own = [
        f"{one.text}.own = getelementptr {kind}, {one}, i64 %lane" for kind, one in zip(cells, parameters, strict=False)
    ]
    given = [f"{one}.own" if place < len(cells) else str(one) for place, one in enumerate(parameters)]
    return f"""entry:
        br label %trials
    trials:
        %lane = phi i64 [0, %entry], [%next, %trials]
        %before = phi i64 [0, %entry], [%total, %trials]
        {" ".join(own)}
        %result = call i64 @{ONE_TRIAL}({", ".join(given)})
        %total = add i64 %before, %result
        %next = add i64 %lane, 1
        %more = icmp ult i64 %next, {COUNT}
        %sound = icmp ult i64 %total, {FAULT}
        %again = and i1 %more, %sound
        br i1 %again, label %trials, label %done
    done:
        ret i64 %total"""


def _run(module: Any, chip: Chip, *passes: Any, vectorise: bool = False, unroll: bool = False) -> Any:
    """Run LLVM's whole pipeline, if `passes` is a level; or else the passes of these names."""
    machine, level = target_machine(chip.model), passes[0] if isinstance(passes[0], int) else None
    module.triple, module.data_layout = chip.triple, str(machine.target_data)
    tuning = binding.create_pipeline_tuning_options(speed_level=level or 0)
    tuning.loop_vectorization, tuning.slp_vectorization, tuning.loop_unrolling = vectorise, False, unroll or vectorise
    tuning.loop_interleaving = vectorise
    builder = binding.create_pass_builder(machine, tuning)
    manager = binding.create_new_module_pass_manager() if level is None else builder.getModulePassManager()
    for name in passes if level is None else ["refprune"] * bool(level):
        getattr(manager, f"add_{name}_pass")()
    manager.run(module, builder)
    binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)  # llvmlite 0.50 never frees one: 50 KB each
    manager.detach()
    return module
