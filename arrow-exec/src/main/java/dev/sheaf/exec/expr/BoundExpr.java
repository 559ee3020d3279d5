package dev.sheaf.exec.expr;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.BitSet;
import java.util.List;

/** An expression over the columns of a batch. */
public sealed interface BoundExpr {
    DataType type();

    /** The column at {@code index}. The name is for plans to show. */
    record Input(int index, String name, DataType type) implements BoundExpr {
        @Override
        public String toString() {
            return name;
        }
    }

    record Constant(Scalar value) implements BoundExpr {
        @Override
        public DataType type() {
            return value.type();
        }

        @Override
        public String toString() {
            return value.toString();
        }
    }

    record Call(Operation operation, List<BoundExpr> arguments, DataType type) implements BoundExpr {
        public Call {
            arguments = new BoundArguments(arguments);
        }

        private BoundArguments summary() {
            return (BoundArguments) arguments;
        }

        public CallSite site() {
            return new CallSite(arguments.stream().map(BoundExpr::asArgument).toList(), type);
        }

        @Override
        public String toString() {
            return operation.format(arguments.stream().map(BoundExpr::toString).toList(), type);
        }
    }

    private Argument asArgument() {
        return this instanceof Constant(Scalar value) ? Argument.of(value) : Argument.of(type());
    }

    /** The indexes of the columns that it reads. */
    default BitSet inputs() {
        var inputs = new BitSet();

        switch (this) {
            case Input input -> inputs.set(input.index());
            case Constant _ -> {}
            case Call call -> inputs.or(call.summary().inputs());
        }
        return inputs;
    }

    default boolean canFail() {
        return this instanceof Call call
                && (Operations.canFail(call.operation(), call.site())
                        || call.summary().canFail());
    }

    default boolean isVolatile() {
        return this instanceof Call call
                && (Operations.isVolatile(call.operation()) || call.summary().isVolatile());
    }
}
