package dev.sheaf.substrait.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cast of a table's column to the type that a plan declares. A value that fails it gets the column named. */
public record ColumnCast(String table, String column) implements ScalarFunction {
    private static final ScalarFunction CAST = Casts.function(false);

    public Expr apply(Expr value, DataType declared) {
        if (ProtoTypes.areAlike(value.type(), declared)) {
            return value;
        }
        if (!Casts.exists(value.type(), declared)) {
            throw new SheafException(ErrorKind.INVALID, complaint(value.type(), declared));
        }
        Expr plain = Conversions.cast(value, declared);
        return Exprs.canFail(plain) ? new Expr.Call(new Operation.Invoke(this), List.of(value), declared) : plain;
    }

    private String complaint(DataType actual, DataType declared) {
        return "Cannot cast the column " + column + " of " + table + " from " + actual + " to " + declared
                + ", which the plan declares";
    }

    @Override
    public String name() {
        return "declared_type";
    }

    /** No front end can call it by name. */
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return null;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        Kernel cast = CAST.kernel(call, memory);
        return (arguments, rows, result) -> {
            try {
                cast.apply(arguments, rows, result);
            } catch (SheafException e) {
                throw new SheafException(e.kind(), complaint(call.type(0), call.result()) + ": " + e.getMessage(), e);
            }
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return CAST.canFail(call);
    }

    @Override
    public Monotonicity order(CallSite call, int argument) {
        return CAST.order(call, argument);
    }
}
