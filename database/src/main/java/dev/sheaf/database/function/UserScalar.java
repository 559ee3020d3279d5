package dev.sheaf.database.function;

import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A user's scalar function. It can always fail, so it never sees a row that a guard excludes. */
record UserScalar(String name, Declaration declaration) implements ScalarFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return declaration.resolve(name, arguments);
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        Kernel kernel = switch (declaration.body()) {
            case Body.PerValue(var code) -> perValue(code, call);
            case Body.PerBatch(var code) -> new ArrowKernel(code, call, memory);
            case Body.Fold _ -> throw new IllegalStateException(name + " is an aggregate");
        };
        String culprit = "The function " + name;
        return (arguments, rows, result) -> UserCode.run(culprit, () -> kernel.apply(arguments, rows, result));
    }

    private Kernel perValue(Function<List<Object>, @Nullable Object> code, CallSite call) {
        var reader = new ArgumentReader(declaration, call);
        return (arguments, rows, result) -> {
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                result.set(row, SqlValues.of(code.apply(reader.read(arguments, row)), call.result()));
            }
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return true;
    }

    @Override
    public boolean isStrict() {
        return declaration.isStrict();
    }

    @Override
    public boolean isVolatile() {
        return !declaration.isPure();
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
