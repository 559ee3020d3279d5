package dev.sheaf.exec.eval;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A strict scalar function given row by row, which counts the rows that it sees. */
final class TestFunction implements ScalarFunction {
    private final String name;
    private final boolean canFail;
    private final boolean isVolatile;
    private final Function<List<Scalar>, Scalar> body;
    private long rowsSeen;

    private TestFunction(String name, boolean canFail, boolean isVolatile, Function<List<Scalar>, Scalar> body) {
        this.name = name;
        this.canFail = canFail;
        this.isVolatile = isVolatile;
        this.body = body;
    }

    static TestFunction identity() {
        return new TestFunction("identity", false, false, List::getFirst);
    }

    static TestFunction volatileIdentity() {
        return new TestFunction("volatile_identity", false, true, List::getFirst);
    }

    static TestFunction larger() {
        return new TestFunction("larger", false, false, Collections::max);
    }

    /** Its argument, which must not be zero. */
    static TestFunction nonZero() {
        return new TestFunction("non_zero", true, false, arguments -> {
            if (arguments.getFirst().low() == 0) {
                throw new SheafException(ErrorKind.DATA, "Zero");
            }
            return arguments.getFirst();
        });
    }

    BoundExpr call(BoundExpr... arguments) {
        return new BoundExpr.Call(new Operation.Invoke(this), List.of(arguments), arguments[0].type());
    }

    Scalar apply(List<Scalar> arguments) {
        return body.apply(arguments);
    }

    long rowsSeen() {
        return rowsSeen;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(
                arguments.stream().map(Argument::type).toList(),
                arguments.getFirst().type());
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        return (arguments, rows, result) -> {
            rowsSeen += rows.count();
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                List<Scalar> values = Arrays.stream(arguments)
                        .map(vector -> vector.get(row, call.result()))
                        .toList();
                if (values.stream().anyMatch(Scalar::isNull)) {
                    throw new AssertionError(name + " is strict, but saw a NULL");
                }
                result.set(row, apply(values));
            }
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return canFail;
    }

    @Override
    public boolean isVolatile() {
        return isVolatile;
    }
}
