package dev.sheaf.database.function;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's aggregate. Its partial state is one BLOB, which is NULL for a group without values. */
record UserAggregate(String name, Declaration declaration, Body.Fold fold) implements AggregateFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return declaration.resolve(name, arguments);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BLOB);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new UserAccumulator(this, call, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return true;
    }

    /** By identity, so that the application's own {@code equals} and {@code hashCode} play no part in planning. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
