package dev.sheaf.exec.expr;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a bound call, which also remember what the compilers ask at every level of an expression. */
final class BoundArguments extends ArgumentList<BoundExpr> {
    private final BitSet inputs = new BitSet();
    private final boolean isVolatile;

    /** Null until it is asked for, because the answer may take compiling a pattern. */
    private @Nullable Boolean canFail;

    BoundArguments(List<BoundExpr> arguments) {
        super(arguments);
        boolean anyIsVolatile = false;
        for (BoundExpr argument : arguments) {
            inputs.or(argument.inputs());
            anyIsVolatile |= argument.isVolatile();
        }
        isVolatile = anyIsVolatile;
    }

    BitSet inputs() {
        return inputs;
    }

    boolean isVolatile() {
        return isVolatile;
    }

    boolean canFail() {
        Boolean known = canFail;
        if (known == null) {
            known = stream().anyMatch(BoundExpr::canFail);
            canFail = known;
        }
        return known;
    }
}
