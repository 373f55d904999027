"""The chip that code is compiled for, and the model of it that LLVM's optimiser is given."""

from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding

_AVX_512 = {"+avx512f", "+avx512bw", "+avx512dq", "+avx512vl"}


class Chip(NamedTuple):
    """In LLVM's terms, as Numba's `magic_tuple` gives them."""

    triple: str
    name: str
    features: str

    @property
    def has_avx_512(self) -> bool:
        return set(self.features.split(",")) >= _AVX_512

    @property
    def has_only_avx2(self) -> bool:
        return not self.has_avx_512 and ("+avx2" in self.features.split(",") or self.name in ("haswell", "broadwell"))

    @property
    def model(self) -> "Chip":
        """All x86 chips with the same vector instructions share one model, so the same steps vectorise on them all.

        Skylake's has quick gathers, without which LLVM will not vectorise a draw from a table.
        """
        if self.has_avx_512:
            return Chip(self.triple, "skylake-avx512", "")
        return Chip(self.triple, "skylake", "") if self.has_only_avx2 else self

    @property
    def plain(self) -> "Chip":
        """One for which LLVM unrolls a loop whole or not at all. A part unrolled would only slow the compiling."""
        return Chip(self.triple, "k8", "") if self.triple.startswith("x86") else self

    @property
    def lanes(self) -> int:
        """The 32-bit lanes of a register."""
        return 16 if self.has_avx_512 else 8 if self.has_only_avx2 else 4

    @property
    def attributes(self) -> list[str]:
        """Of a function. Tuned for another chip with AVX2, each gather would become a branch for each trial."""
        wide = ['"prefer-vector-width"="512"', '"frame-pointer"="all"']  # with that, vectors on the stack are aligned
        return [*wide, *[f'"tune-cpu"="{self.model.name}"'] * self.has_only_avx2]


@cache
def target_machine(chip: Chip) -> Any:
    return binding.Target.from_triple(chip.triple).create_target_machine(chip.name, chip.features, opt=3)
