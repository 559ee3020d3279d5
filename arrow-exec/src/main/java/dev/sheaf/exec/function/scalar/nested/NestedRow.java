package dev.sheaf.exec.function.scalar.nested;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The row that a function of nested values has in hand: its arguments, its result, and one worker's scratch space. */
final class NestedRow implements Kernel {
    /** For what is built on the way to the result. */
    final NestedWriter scratch;

    /** Builds a nested result. */
    final NestedWriter writer;

    private final CallSite call;
    private final Consumer<NestedRow> function;
    private final NestedReader[] readers;
    private final NestedReader inner = new NestedReader();
    private final ElementOrder order;
    private FlatVector[] arguments = {};
    private FlatVector result;
    private int row;

    private NestedRow(CallSite call, MemoryReservation memory, Consumer<NestedRow> function) {
        this.call = call;
        this.function = function;
        scratch = new NestedWriter(memory);
        writer = new NestedWriter(memory);
        order = new ElementOrder(memory);
        readers = Stream.generate(NestedReader::new).limit(argumentCount()).toArray(NestedReader[]::new);
        result = FlatVector.allocate(call.result(), 0, memory);
    }

    /** Kernels that apply {@code function}, which must set the result, to each row. */
    static Overload.KernelFactory each(Consumer<NestedRow> function) {
        return (call, memory) -> new NestedRow(call, memory, function);
    }

    /** Kernels whose result is the value that {@code function} leaves in the {@link #writer}. */
    static Overload.KernelFactory building(Consumer<NestedRow> function) {
        return each(function.andThen(NestedRow::setWritten));
    }

    @Override
    public void apply(FlatVector[] newArguments, Selection rows, FlatVector newResult) {
        arguments = newArguments;
        result = newResult;
        for (int i = 0; i < rows.count(); i++) {
            row = rows.rows()[i];
            Checkpoint.tick();
            writer.clear();
            function.accept(this);
        }
    }

    int argumentCount() {
        return call.arguments().size();
    }

    DataType type(int argument) {
        return call.type(argument);
    }

    DataType resultType() {
        return call.result();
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

    /** The argument's own reader, moved before its first element. */
    NestedReader elements(int argument) {
        return ((BytesVector) arguments[argument]).elements(row, readers[argument]);
    }

    /** A reader of the children of {@code parent}'s current element, valid until the next call. */
    NestedReader children(NestedReader parent) {
        return inner.openChildren(parent);
    }

    /** The unread elements in ascending order, valid until the next call. */
    ElementOrder sorted(NestedReader elements) {
        return order.of(elements);
    }

    /** The argument encoded as an element, in the {@link #scratch} writer. */
    NestedWriter encoded(int argument) {
        return scratch.clear().addAt(arguments[argument], row, type(argument));
    }

    /** Writes the argument as one element. */
    void add(int argument) {
        writer.addAt(arguments[argument], row, type(argument));
    }

    /** Writes each element of a list. A NULL list has none. */
    void addElements(int argument) {
        if (!isNull(argument)) {
            var list = (BytesVector) arguments[argument];
            writer.addEncoded(list.data(), list.starts()[row], list.lengths()[row]);
        }
    }

    void setWritten() {
        writer.finish((BytesVector) result, row);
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

    /** The result is the reader's current element if {@code isFound}, and otherwise NULL. */
    void setIf(boolean isFound, NestedReader element) {
        if (isFound) {
            result.set(row, element);
        } else {
            setNull();
        }
    }
}
