package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** An aggregate of numbers whose state is a few doubles, all zero at first. Rows with a NULL argument are ignored. */
interface RealAggregate {
    /** Its name in SQL, in upper case. */
    String name();

    default int arity() {
        return 1;
    }

    /** The number of doubles in a state. */
    int width();

    default boolean canFail() {
        return false;
    }

    /** Fills in the state of one row. */
    void start(double[] values, double[] state);

    /** Merges {@code other} into the state that begins at {@code at}. */
    void merge(double[] states, int at, double[] other);

    OptionalDouble result(double[] state);

    default AggregateFunction function() {
        return new Declared(this);
    }

    record Declared(RealAggregate definition) implements AggregateFunction {
        @Override
        public String name() {
            return definition.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public @Nullable Signature resolve(List<Argument> arguments) {
            return arguments.size() == definition.arity()
                            && arguments.stream().allMatch(each -> Parameters.isNumeric(each.type()))
                    ? new Signature(Collections.nCopies(arguments.size(), DataType.DOUBLE), DataType.DOUBLE)
                    : null;
        }

        @Override
        public List<DataType> stateTypes(CallSite call) {
            return Collections.nCopies(definition.width(), DataType.DOUBLE);
        }

        @Override
        public Accumulator accumulator(CallSite call, MemoryReservation memory) {
            return new RealAccumulator(definition, memory);
        }

        @Override
        public boolean canFail(CallSite call) {
            return definition.canFail();
        }
    }
}
