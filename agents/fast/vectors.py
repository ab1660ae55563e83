"""The Q of all of a state's actions at once, in vector instructions.

numba does not find these by itself, so they are spelt out for LLVM, which fits them to whatever
processor it has. Importing this file loads numba.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

FAST = ("contract", "nnan", "nsz")


@intrinsic  # type: ignore[untyped-decorator]
def highest_q(
    _: Any,
    coefficients: Any,
    kind: Any,
    successors: Any,
    state: Any,
    values: Any,
    slots: Any,
    actions: Any,
) -> Any:
    """max(rows[-1] + Σ rows[slot]·values[successors[state, slot]]), for rows = coefficients[kind].

    The arrays are flat, as in `Packed`.
    """
    width, lanes = len(slots), len(actions)

    def write(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        def data(place: int) -> Any:
            return context.make_array(signature.args[place])(context, code, arguments[place]).data

        def index(number: int) -> Any:
            return ir.Constant(ir.IntType(32), number)

        def shuffled(numbers: Any, order: list[int]) -> Any:
            mask = ir.Constant(ir.VectorType(ir.IntType(32), lanes), order)
            return code.shuffle_vector(numbers, numbers, mask)

        def row_of(place: int, length: int) -> Any:
            row = arguments[place + 1]
            return code.gep(data(place), [code.mul(row, ir.Constant(row.type, length))])

        vector = ir.VectorType(ir.DoubleType(), lanes)
        rows, ahead = row_of(0, (width + 1) * lanes), row_of(2, width)

        def weights(slot: int) -> Any:
            address = code.bitcast(code.gep(rows, [index(slot * lanes)]), vector.as_pointer())
            return code.load(address, align=8)

        q = weights(width)
        for slot in range(width):
            successor = code.zext(code.load(code.gep(ahead, [index(slot)])), ir.IntType(64))
            value = code.load(code.gep(data(4), [successor]))
            value = code.insert_element(ir.Constant(vector, None), value, index(0))
            term = code.fmul(weights(slot), shuffled(value, [0] * lanes), flags=FAST)
            q = code.fadd(q, term, flags=FAST)
        for bit in range(lanes.bit_length() - 1):
            other = shuffled(q, [lane ^ 1 << bit for lane in range(lanes)])
            q = code.select(code.fcmp_ordered(">", q, other), q, other)
        return code.extract_element(q, index(0))

    return types.float64(
        coefficients, types.uint64, successors, types.uint64, values, slots, actions
    ), write
