"""The update of one block of states, in vector instructions.

numba does not find these by itself, so they are spelt out for LLVM, which fits them to whatever
processor it has. Importing this file loads numba.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from valuecraft.agents.bellman import UNDERFLOW
from valuecraft.agents.fast.packing import BLOCK
from valuecraft.agents.fast.synchronous import LEAST_CHANGE, SETTLED

FAST = ("contract", "nnan", "nsz")


@intrinsic  # type: ignore[untyped-decorator]
def update_block(_: Any, packed: Any, block: Any, values: Any, overshoots: Any, gamma: Any) -> Any:
    """Back up the block's states together, and return whether any of them moved."""
    width, lanes = len(packed[4]), len(packed[3])

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def data(kind: Any, array: Any) -> Any:
            return context.make_array(kind)(context, builder, array).data

        v = _Vectors(builder)
        successors, kinds, coefficients = (
            data(packed[field], builder.extract_value(arguments[0], field)) for field in range(3)
        )
        all_values, first = data(values, arguments[2]), v.times(arguments[1], BLOCK)
        successors = builder.gep(successors, [v.times(first, width)])
        kinds, own = builder.gep(kinds, [first]), builder.gep(all_values, [first])

        qs, peaks = [], []
        for state in range(BLOCK):
            rows = builder.gep(coefficients, [v.times(v.index(kinds, state), (width + 1) * lanes)])
            ahead = [
                builder.load(builder.gep(all_values, [v.index(successors, state * width + slot)]))
                for slot in range(width)
            ]
            q = v.load(rows, width * lanes, lanes)
            for slot, value in enumerate(ahead):
                q = v.add(q, v.multiply(v.load(rows, slot * lanes, lanes), v.of([value] * lanes)))
            qs.append(q)
            peaks.append(reduce(v.max, ahead))
        best = v.max_of_each(qs)

        change = builder.fsub(best, v.load(own, 0, BLOCK), flags=FAST)
        overshoot = v.load(builder.gep(data(overshoots, arguments[3]), [first]), 0, BLOCK)
        new = v.add(best, v.multiply(builder.fpext(overshoot, best.type), change))
        if lanes > 1:  # a new peak would hold itself up, and sink only as fast as γ lets it
            new = v.min(new, v.max(best, v.multiply(v.of([arguments[4]] * BLOCK), v.of(peaks))))
        new = builder.select(v.above(v.abs(new), v.all(UNDERFLOW)), new, v.all(0))
        builder.store(new, builder.bitcast(own, new.type.as_pointer()), align=8)
        return v.any(
            v.above(
                v.abs(change), v.add(v.multiply(v.all(SETTLED), v.abs(best)), v.all(LEAST_CHANGE))
            )
        )

    return types.boolean(packed, types.uint64, values, overshoots, types.float64), write


class _Vectors:
    """Each method writes the instructions for what it is named after."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def times(self, index: Any, factor: int) -> Any:
        return self.builder.mul(index, index.type(factor))

    def index(self, array: Any, place: int) -> Any:
        number = self.builder.load(self.builder.gep(array, [_INDEX(place)]))
        return self.builder.zext(number, ir.IntType(64))

    def load(self, array: Any, place: int, length: int) -> Any:
        kind = ir.VectorType(array.type.pointee, length)
        address = self.builder.bitcast(self.builder.gep(array, [_INDEX(place)]), kind.as_pointer())
        return self.builder.load(address, align=4)

    def of(self, numbers: list[Any]) -> Any:
        vector = ir.VectorType(ir.DoubleType(), len(numbers))(None)
        for place, number in enumerate(numbers):
            vector = self.builder.insert_element(vector, number, _INDEX(place))
        return vector

    def all(self, number: float) -> Any:
        return ir.VectorType(ir.DoubleType(), BLOCK)([float(number)] * BLOCK)

    def add(self, one: Any, other: Any) -> Any:
        return self.builder.fadd(one, other, flags=FAST)

    def multiply(self, one: Any, other: Any) -> Any:
        return self.builder.fmul(one, other, flags=FAST)

    def above(self, one: Any, other: Any) -> Any:
        return self.builder.fcmp_ordered(">", one, other)

    def max(self, one: Any, other: Any) -> Any:
        return self.builder.select(self.above(one, other), one, other)

    def min(self, one: Any, other: Any) -> Any:
        return self.builder.select(self.above(other, one), one, other)

    def abs(self, vector: Any) -> Any:
        return self.max(vector, self.builder.fneg(vector))

    def any(self, truths: Any) -> Any:
        bits = self.builder.bitcast(truths, ir.IntType(BLOCK))
        return self.builder.icmp_unsigned("!=", bits, bits.type(0))

    def max_of_each(self, vectors: list[Any]) -> Any:
        """One vector, of the highest number in each. They are joined in pairs, and halved."""
        count = len(vectors)
        while len(vectors) > 1 or vectors[0].type.count > count:
            lanes = vectors[0].type.count
            pairs = zip(vectors[::2], vectors[1::2] or vectors, strict=True)
            end = lanes * min(len(vectors), 2)
            if lanes * len(vectors) > count:
                halves = range(0, end, 2), range(1, end, 2)
                vectors = [self.max(*(self._pick(*pair, h) for h in halves)) for pair in pairs]
            else:
                vectors = [self._pick(*pair, range(end)) for pair in pairs]
        return vectors[0]

    def _pick(self, one: Any, other: Any, places: range) -> Any:
        return self.builder.shuffle_vector(
            one, other, ir.VectorType(_INDEX, len(places))(list(places))
        )


_INDEX = ir.IntType(32)
