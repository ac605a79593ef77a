"""Draws sizes, products and layouts on and around the 32-bit limits, inside a target's preconditions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any, TypeVar

from hypothesis import strategies as st

T = TypeVar("T")

LARGEST = 2**44
# Mostly 2^31 and 2^32; then the counts of 2, 4 and 8 bytes that reach them, float's integers, and grid.y.
LIMITS = [2**31, 2**32] * 4 + [2**30, 2**29, 2**28, 2**24, 2**16]
ROUND_SIZES = [2**power + step for power in range(1, 17) for step in (0, 0, -1, 1)]
ELEMENT_BYTES = {"i8": 1, "u8": 1, "f16": 2, "bf16": 2, "i32": 4, "u32": 4, "f32": 4, "i64": 8, "f64": 8}


@dataclass(frozen=True)
class Permitted:
    """One entry of a field, as permitted.h describes it."""

    least: int
    most: int
    modulus: int
    remainder: int
    listed: list[Any]

    def near(self, value: int) -> int:
        if self.listed:
            return int(min(self.listed, key=lambda other: abs(other - value)))
        value = min(max(value, self.least), self.most)
        value += (self.remainder - value) % self.modulus
        return value - self.modulus if value > self.most else value


class Domain:
    """What permitted_json says of a target."""

    def __init__(self, described: dict[str, Any]) -> None:
        self.operator: str = described["operator"]
        self.tensors: dict[str, Any] = described["tensors"]
        self.fields = {
            name: {len(entries): [Permitted(*entry) for entry in entries] for entries in lengths}
            for name, lengths in described["fields"].items()
        }


@cache
def below(count: int) -> "st.SearchStrategy[int]":
    """Uniform, unlike `integers`, and made once, since making a strategy costs more than drawing from it."""
    return st.sampled_from(range(count))


@cache
def of_bits(width: int) -> "st.SearchStrategy[int]":
    return st.integers(2**width // 2, 2**width - 1)


class Case:
    """A case that is being drawn. Each method that takes a field's name sets that field, and returns its value."""

    def __init__(self, domain: Domain, draw: Callable[["st.SearchStrategy[int]"], int]) -> None:
        self.domain = domain
        self.draw = draw
        self.values: dict[str, Sequence[object]] = {}

    def text(self) -> str:
        return " ".join(f"{name}={','.join(map(str, values))}" for name, values in self.values.items())

    def pick(self, options: Sequence[T]) -> T:
        return options[self.draw(below(len(options))) if len(options) > 1 else 0]

    def one_in(self, count: int) -> bool:
        return self.draw(below(count)) == count - 1

    def any_scale(self, most: int) -> int:
        """From 1 to `most`, with each number of bits as likely."""
        return min(self.draw(of_bits(self.pick(range(1, max(most, 1).bit_length() + 1)))), max(most, 1))

    def modest(self, most: int = 2**20) -> int:
        """What stands beside a giant size: a few, a power of two or its neighbour, or anything."""
        form = self.pick(("few", "round", "any"))
        if form == "any":
            return self.any_scale(min(most, 2**20))
        size = self.pick(range(1, 9) if form == "few" else ROUND_SIZES)
        return size if size <= most else self.any_scale(most)

    def edge(self, most: int = LARGEST) -> int:
        """On a limit, within a tile of it, or well past it. A precondition's bound is a limit too."""
        limit = min(self.pick(LIMITS), most)
        form = self.pick(("on", "on", "under", "over", "far"))
        if form == "on":
            size = limit + self.pick((0, -1, 1))
        elif form == "far":
            size = limit + limit * self.pick(range(1, 33)) // 16
        else:
            size = limit + self.any_scale(2**13) * (-1 if form == "under" else 1)
        return max(min(size, most), 1)

    def amount(self, most: int = LARGEST) -> int:
        """An offset or a count that need not be giant."""
        form = self.pick(("none", "modest", "edge"))
        return 0 if form == "none" or most < 1 else self.modest(most) if form == "modest" else self.edge(most)

    def entries(self, name: str, length: int = 1) -> list[Permitted]:
        return self.domain.fields[name][length]

    def length(self, name: str, most: int = 8) -> int:
        """A length for a list. Short ones are likelier."""
        allowed = list(self.domain.fields[name])
        fitting = [length for length in allowed if length <= most] or allowed[:1]
        return self.pick(fitting + fitting[:3] * 3 if len(fitting) > 3 else fitting)

    def choice(self, name: str, unless: Sequence[str] = ()) -> str:
        allowed = self.entries(name)[0].listed
        self.values[name] = [self.pick([word for word in allowed if word not in unless] or allowed)]
        return str(self.values[name][0])

    def put_all(self, name: str, values: Sequence[int]) -> list[int]:
        moved = [
            entry.near(value) for entry, value in zip(self.entries(name, len(values)), values, strict=True)
        ]
        self.values[name] = moved
        return moved

    def put(self, name: str, value: int) -> int:
        return self.put_all(name, [value])[0]

    def most(self, tensor: str, dtype: str, spans: bool = False) -> int:
        """The most elements that a tensor may have, or span."""
        bounds = self.domain.tensors[tensor]["most"]
        width = ELEMENT_BYTES[dtype]
        span = int(min(bounds["span"], bounds["span_bytes"] // width))
        return span if spans else int(min(span, bounds["elements"], bounds["bytes"] // width))

    def factors(self, entries: Sequence[Permitted], most: int) -> list[int]:
        """Sizes that are all small, or whose product, or one of which, lies at a limit."""
        form = self.pick(("product", "product", "product", "one", "small"))
        if form == "small":
            return [entry.near(self.pick((1, 2, 3, 5, 8, 33, 64, 257, 0))) for entry in entries]
        goal = self.edge(min(most, prod(entry.most for entry in entries)))
        free = self.pick(range(len(entries)))
        sizes = [1] * len(entries)
        if form == "one":
            sizes[free] = entries[free].near(goal)
        room = max((most // max(sizes[free], 1) if form == "one" else goal), 1)
        for axis, entry in enumerate(entries):
            if axis != free:
                sizes[axis] = entry.near(self.modest(min(room, entry.most, 2**6 if form == "one" else room)))
                room = max(room // max(sizes[axis], 1), 1)
        if form == "one":
            return sizes
        # Where the free size meets its own bound, the others make up the rest.
        for axis in [free, *range(len(entries))]:
            others = max(prod(sizes[:axis] + sizes[axis + 1 :]), 1)
            wanted = goal // others + (self.pick((0, 1, 2)) if others > 1 else 0)
            wanted = max(min(wanted, most // others), 1)
            sizes[axis] = entries[axis].near(wanted)
            if wanted <= entries[axis].most:
                break
        return sizes

    def shape(self, dtype: str, least: Sequence[int] = ()) -> list[int]:
        sizes = self.factors(self.entries("shape", self.length("shape")), self.most("input", dtype))
        return self.put_all(
            "shape", [max([size, *least[axis : axis + 1]]) for axis, size in enumerate(sizes)]
        )

    def product(self, names: Sequence[str], most: int) -> list[int]:
        sizes = self.factors([self.entries(name)[0] for name in names], most)
        return [self.put(name, size) for name, size in zip(names, sizes, strict=True)]

    def beside(self, name: str, most: int) -> int:
        """A size that is no part of the product that is aimed at a limit."""
        most = min(most, self.entries(name)[0].most)
        return self.put(name, self.edge(most) if self.one_in(4) else self.modest(most))

    def layout(self, tensor: str, shape: Sequence[int], dtype: str, dense_weight: int = 2) -> None:
        """Dense, unaligned, or permuted with one axis broadcast, padded, or stretched to span a limit."""
        dense, shifted, strided = self.domain.tensors[tensor]["layouts"]
        form = self.pick(["dense"] * dense_weight * dense + ["shifted"] * shifted + ["strided"] * 2 * strided)
        prefix = "" if tensor == "input" else f"{tensor}_"
        if form == "shifted":
            self.put(prefix + "shift", self.pick((1, 2, 3, 4, 5, 8)))
        if form != "strided" or len(shape) not in self.domain.fields[prefix + "strides"]:
            return
        entries = self.entries(prefix + "strides", len(shape))
        inner_first = list(reversed(range(len(shape))))
        if not entries[-1].listed and self.one_in(3):
            inner_first.insert(0, inner_first.pop(self.pick(range(len(shape)))))
        odd = self.pick([axis for axis in inner_first if shape[axis] > 1 and not entries[axis].listed] or [0])
        change = self.pick(
            ["stretch", "stretch", "pad"] + ["broadcast"] * self.domain.tensors[tensor]["may_overlap"]
        )
        strides = [0] * len(shape)
        inside = 1
        for place, axis in enumerate(inner_first):
            stride = inside
            if axis == odd and change == "stretch":
                outside = max(prod(shape[outer] for outer in inner_first[place:]) - 1, 1)
                stride = max(
                    inside, self.edge(self.most(tensor, dtype, spans=True)) // outside + self.pick((0, 1))
                )
            elif axis == odd:
                stride = inside + self.pick((1, 2, 3, 8, 64)) if change == "pad" else 0
            strides[axis] = entries[axis].near(stride)
            inside = max(inside, strides[axis] * shape[axis])
        self.put_all(prefix + "strides", strides)

    def side_layout(self, tensor: str, shape: Sequence[int], dtype: str) -> None:
        self.layout(tensor, shape, dtype, dense_weight=6)
