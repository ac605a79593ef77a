"""One strategy an operator. Each knows the operator's rules, and nothing of any kernel."""

from collections.abc import Callable
from functools import partial
from math import prod

from bench.zoo.drawing import LARGEST, Case

INT32_MAX = 2**31 - 1
INT64_MAX = 2**63 - 1
# Up to here, a type holds every integer.
EXACT = {
    "i8": 127,
    "i32": INT32_MAX,
    "i64": LARGEST,
    "f16": 2**11,
    "bf16": 2**8,
    "f32": 2**24,
    "f64": LARGEST,
}


def fold(case: Case, dtype: str, longest: int, has_init: bool) -> None:
    is_sum = case.choice("combine") == "sum"
    may_round = is_sum and dtype[0] != "i" and longest <= 2**24
    case.choice("values", unless=["rounding"] * (not may_round) + ["varied"] * (not is_sum and longest > 32))
    if has_init:
        case.put("init", case.pick((0, 1, -7, 30)))


def scan(case: Case) -> None:
    dtype = case.choice("dtype")
    shape = case.shape(dtype)
    axis = case.put("axis", case.pick(range(-len(shape), len(shape))))
    fold(case, dtype, shape[axis % len(shape)], case.choice("mode") == "exclusive")
    case.layout("input", shape, dtype)
    case.side_layout("output", shape, dtype)


def by_key(case: Case, scans: bool) -> None:
    dtype = case.choice("dtype")
    case.choice("key_dtype")
    (size,) = case.shape(dtype)
    length = case.beside("run_length", max(size, 8))
    ragged = case.put("ragged", min(case.amount(INT32_MAX), length - 1))
    fold(case, dtype, min(length + ragged, size), scans and case.choice("mode") == "exclusive")
    case.layout("input", [size], dtype)


def segmented_reduce(case: Case) -> None:
    dtype = case.choice("dtype")
    top = min(case.most("input", dtype), INT32_MAX if case.choice("index") == "i32" else LARGEST)
    segments, length = case.product(["segments", "length"], min(top, 2**36))
    spare = top // max(segments, 1) - length
    gap = case.put("gap", min(case.amount(2**33) // max(segments - 1, 1), spare) if case.one_in(3) else 0)
    extent = max(segments * (length + gap) - gap, 0)
    # The segments start anywhere, or end on a limit.
    first = case.edge(top) - extent if case.one_in(3) else case.amount(top)
    first = case.put("first", min(first, top - extent))
    size = case.put("shape", first + extent + case.pick((0, 0, 5)))
    ragged = case.put("ragged", min(case.amount(INT32_MAX), length))
    case.choice("backward")
    fold(case, dtype, length + ragged, True)
    case.layout("input", [size], dtype)


def slice_(case: Case) -> None:
    dtype = case.choice("dtype")
    shape = case.shape(dtype)
    left = list(range(len(shape)))
    axes = case.put_all(
        "axes", [left.pop(case.pick(range(len(left)))) for _ in range(case.length("axes", len(left)))]
    )
    starts, ends, steps = [], [], []
    for axis in axes:
        extent = shape[axis % len(shape)]
        form = case.pick(("all", "from", "to", "tail", "reversed"))
        step = 1 if not case.one_in(3) else max(case.amount(max(extent, 2)), 2)
        cut = case.amount(extent)
        starts.append({"from": cut, "tail": -max(cut, 1), "reversed": -1}.get(form, 0))
        ends.append({"to": cut, "reversed": -INT64_MAX}.get(form, extent if case.one_in(2) else INT64_MAX))
        steps.append(-step if form == "reversed" else step)
    case.put_all("starts", starts)
    case.put_all("ends", ends)
    case.put_all("steps", steps)
    case.layout("input", shape, dtype)


def histogram_even(case: Case) -> None:
    dtype = case.choice("dtype")
    counter = case.choice("counter")
    most = min(case.most("input", dtype), {"i32": INT32_MAX, "u32": 2**32 - 1}.get(counter, LARGEST))
    if case.one_in(3):
        samples, bins = case.product(["shape", "bins"], most)
    else:
        (samples,) = case.product(["shape"], most)
        bins = case.beside("bins", case.most("output", counter))
    largest = EXACT[dtype]
    lower = case.put("lower", case.amount(largest - 1) * case.pick((1, -1)))
    width = case.pick((bins, bins * case.modest(), case.edge(), case.edge() // bins + 1))
    case.put("upper", min(lower + width, largest))
    case.choice("values")
    case.layout("input", [samples], dtype)
    case.side_layout("output", [bins], counter)


def loss(case: Case, name: str) -> None:
    dtype = case.choice("dtype")
    rows, classes = case.shape(dtype, least=(0, 1))
    losses = rows if case.choice("reduction") == "none" else 1
    case.choice("values")
    case.layout("input", [rows, classes], dtype)
    case.side_layout("target", [rows], "i64")
    if name == "cross_entropy":
        may_be_a_class = case.choice("ignored") == "some"
        case.put("ignore_index", case.amount(classes) if may_be_a_class and case.one_in(2) else -100)
    else:
        case.choice("p")
        case.choice("margin")
        case.side_layout("weight", [classes], dtype)
    if name == "multi_margin_loss_backward":
        case.side_layout("grad_output", [losses], dtype)
        case.side_layout("grad_input", [rows, classes], dtype)
    else:
        case.side_layout("output", [losses], dtype)


def selection(case: Case, name: str) -> None:
    dtype = case.choice("dtype")
    is_position = name == "nth_element"
    (size,) = case.shape(dtype, least=[is_position])
    last = size - is_position
    k = case.put("k", case.pick((case.amount(last), last - case.amount(last), last // 2)))
    case.choice("values")
    case.layout("input", [size], dtype)
    if name != "partial_sort":
        case.side_layout("output", [size if is_position else k], dtype)


def summands(case: Case, count: int) -> list[int]:
    """Sizes that are each of any kind, or that add up to a limit."""
    if case.one_in(2):
        return [case.amount(2**36) for _ in range(count)]
    left = case.edge()
    sizes = []
    for later in reversed(range(count)):
        sizes.append(case.pick((left // (later + 1), min(case.modest(), left))) if later else left)
        left -= sizes[-1]
    return sizes


def rotating_buffer(case: Case) -> None:
    count = case.length("sizes", 16)
    first, *rest = summands(case, count) if case.one_in(2) else [case.modest() for _ in range(count)]
    one_set = sum(case.put_all("sizes", [max(first, 1), *rest]))
    # The budget is in MiB.
    budget = case.pick(
        (case.edge() // 2**20 + case.pick((0, 1)), case.amount(2**24), one_set * case.modest(64) >> 20)
    )
    budget = case.put("budget", budget)
    launches = case.beside("launches", LARGEST)
    case.put("padding", case.amount())
    has_copies = launches > 1 and budget << 20 >= 2 * one_set
    case.put("slack", -case.modest(one_set) if has_copies and case.one_in(3) else case.amount())


def memory_coloring(case: Case) -> None:
    count = case.length("elements", 32)
    widths = case.put_all("element_size", [case.pick((1, 2, 4, 8)) for _ in range(count)])
    in_bytes = case.one_in(2)
    sizes = summands(case, count)
    case.put_all(
        "elements", [size // width if in_bytes else size for size, width in zip(sizes, widths, strict=True)]
    )
    firsts = case.put_all("first_use", [case.pick(range(8)) for _ in range(count)])
    case.put_all("last_use", [first + case.pick((63, 0, 1, 4)) for first in firsts])
    streams = case.pick((1, 4))
    case.put_all("stream", [case.pick(range(streams)) for _ in range(count)])


def gather(case: Case) -> None:
    dtype = case.choice("dtype")
    tallest = INT32_MAX if case.choice("index") == "i32" else LARGEST
    if case.one_in(2):
        height, width = case.product(["height", "width"], case.most("input", dtype))
        case.put("height", min(height, tallest))
        case.beside("count", case.most("output", dtype) // width)
    else:
        _, width = case.product(["count", "width"], case.most("output", dtype))
        case.beside("height", min(tallest, case.most("input", dtype) // width))


def resize(case: Case) -> None:
    dtype = case.choice("dtype")
    most = min(case.most("input", dtype), case.most("output", dtype))
    names = ["channels", "length", "new_length"]
    third = names.pop(case.pick(range(3)))
    sizes = case.product(names, most)
    case.beside(third, most // (max(sizes) if third == "channels" else sizes[0]))


def transpose(case: Case) -> None:
    dtype = case.choice("dtype")
    most = min(case.most("input", dtype), case.most("output", dtype))
    if case.one_in(3):
        case.beside("batch", most // prod(case.product(["rows", "columns"], most)))
    else:
        case.product(["batch", "rows", "columns"], most)


STRATEGIES: dict[str, Callable[[Case], None]] = {
    "gather": gather,
    "histogram_even": histogram_even,
    "memory_coloring": memory_coloring,
    "reduce_by_key": partial(by_key, scans=False),
    "resize": resize,
    "rotating_buffer": rotating_buffer,
    "scan": scan,
    "scan_by_key": partial(by_key, scans=True),
    "segmented_reduce": segmented_reduce,
    "slice": slice_,
    "transpose": transpose,
    **{
        name: partial(loss, name=name)
        for name in ("cross_entropy", "multi_margin_loss", "multi_margin_loss_backward")
    },
    **{name: partial(selection, name=name) for name in ("nth_element", "partial_sort", "partial_sort_copy")},
}
