package dev.sheaf.exec.function.scalar.nested;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.ElementOrder;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The row that a function of nested values has in hand: its arguments, its result, and one worker's scratch space. */
final class NestedRow implements Kernel {
    private final CallSite call;
    private final MemoryReservation memory;
    private final Consumer<NestedRow> function;
    private final @Nullable ElementOrder[] orders;
    private FlatVector[] arguments = {};
    private FlatVector result;
    private int row;

    private NestedRow(CallSite call, MemoryReservation memory, Consumer<NestedRow> function) {
        this.call = call;
        this.memory = memory;
        this.function = function;
        orders = new ElementOrder[argumentCount()];
        result = new FixedVector(0, memory);
    }

    /** Kernels that apply {@code function}, which must set the result, to each row. */
    static Overload.KernelFactory each(Consumer<NestedRow> function) {
        return (call, memory) -> new NestedRow(call, memory, function);
    }

    /** Kernels whose result is a list or a map, which starts empty and which {@code function} adds to. */
    static Overload.KernelFactory building(Consumer<NestedRow> function) {
        return each(row -> {
            row.output().allocate(row.row, 0);
            function.accept(row);
        });
    }

    @Override
    public void apply(FlatVector[] newArguments, Selection rows, FlatVector newResult) {
        arguments = newArguments;
        result = newResult;
        Checkpoint checkpoint = Checkpoint.current();
        for (int i = 0; i < rows.count(); i++) {
            row = rows.rows()[i];
            checkpoint.count();
            function.accept(this);
        }
    }

    /** The row's position in the arguments and the result. */
    int position() {
        return row;
    }

    int argumentCount() {
        return call.arguments().size();
    }

    FlatVector argument(int argument) {
        return arguments[argument];
    }

    DataType type(int argument) {
        return call.type(argument);
    }

    boolean isNull(int argument) {
        return arguments[argument].isNull(row);
    }

    long number(int argument) {
        return Kernels.longs(arguments[argument])[row];
    }

    Interval interval(int argument) {
        Scalar value = arguments[argument].get(row, DataType.INTERVAL);
        return Interval.fromBits(value.high(), value.low());
    }

    String text(int argument) {
        return Kernels.textAt(arguments[argument], row);
    }

    /** The child vector of a list or a map. The row's elements are those from {@link #start} up to {@link #end}. */
    FlatVector elements(int argument) {
        return ((ListVector) arguments[argument]).elements();
    }

    int start(int argument) {
        return ((ListVector) arguments[argument]).starts()[row];
    }

    int end(int argument) {
        return start(argument) + length(argument);
    }

    /** A NULL list has no elements. */
    int length(int argument) {
        return isNull(argument) ? 0 : ((ListVector) arguments[argument]).lengths()[row];
    }

    /** A list's elements in order, valid until the next call for that argument. */
    ElementOrder sorted(int argument, boolean descending) {
        ElementOrder order = orders[argument];
        if (order == null) {
            order = new ElementOrder(type(argument).element(), memory);
            orders[argument] = order;
        }
        return order.of(elements(argument), start(argument), length(argument), descending);
    }

    /** The first position from {@code from} where the elements of {@code list} have the argument {@code value}, or -1. */
    int find(int list, int value, int from) {
        return find(type(value), elements(list), from, end(list), arguments[value], row);
    }

    /** The first position in a stretch of {@code values} that is not distinct from one of {@code wanted}, or -1. */
    static int find(DataType type, FlatVector values, int from, int to, FlatVector wanted, int wantedAt) {
        if (values instanceof FixedVector numbers
                && wanted instanceof FixedVector number
                && !numbers.isWide()
                && !number.isWide()
                && !wanted.isNull(wantedAt)
                && type.comparesAsInteger()) {
            return findInteger(numbers, from, to, number.values()[wantedAt]);
        }
        for (int at = from; at < to; at++) {
            if (ValueOrder.compareParts(type, values, at, wanted, wantedAt) == 0) {
                return at;
            }
        }
        return -1;
    }

    private static int findInteger(FixedVector numbers, int from, int to, long wanted) {
        long[] values = numbers.values();
        for (int at = from; at < to; at++) {
            if (values[at] == wanted && !numbers.isNull(at)) {
                return at;
            }
        }
        return -1;
    }

    ListVector output() {
        return (ListVector) result;
    }

    /** Adds the argument as one element. */
    void add(int argument) {
        output().add(row, arguments[argument], row);
    }

    /** Adds a position of the argument's {@link #elements}. */
    void addElement(int argument, int at) {
        output().add(row, elements(argument), at);
    }

    void addElements(int argument) {
        output().addAll(row, elements(argument), start(argument), length(argument));
    }

    /** Adds the argument's elements in that order. */
    void addElements(int argument, ElementOrder order) {
        for (int rank = 0; rank < order.count(); rank++) {
            addElement(argument, order.position(rank));
        }
    }

    void addNumber(long value) {
        int at = output().extend(row, 1);
        Kernels.longs(output().elements())[at] = value;
    }

    void addNull() {
        output().addNull(row);
    }

    /** The result is a stretch of the argument's elements, which stay where they are. All rows must do the same. */
    void setView(FlatVector elements, int start, int length) {
        output().borrow(elements);
        output().starts()[row] = start;
        output().lengths()[row] = length;
    }

    void setNull() {
        result.setNull(row);
    }

    void set(long value) {
        Kernels.longs(result)[row] = value;
    }

    void set(boolean value) {
        set(value ? 1 : 0);
    }

    void set(Scalar value) {
        result.set(row, value);
    }

    /** The result is a position of {@code values}, or NULL if that is negative. */
    void set(FlatVector values, int at) {
        if (at < 0) {
            setNull();
        } else {
            result.copy(row, values, at);
        }
    }
}
