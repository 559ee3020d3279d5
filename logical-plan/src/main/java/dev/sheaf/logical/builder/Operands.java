package dev.sheaf.logical.builder;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operands that stand in several places of one expression, and must have the same value in each. Most are simply
 * repeated, where the optimizer can see them. A volatile one is computed once, by an {@link Operation.Let}.
 */
public final class Operands {
    private static final AtomicLong VARIABLES = new AtomicLong();

    private final List<Operand> operands = new ArrayList<>();

    private Operands() {}

    /** The expression that {@code body} builds from the operands that it {@linkplain #add adds}. */
    public static Expr in(Function<Operands, Expr> body) {
        var scope = new Operands();
        Expr result = body.apply(scope);
        for (Operand operand : scope.operands.reversed()) {
            result = operand.around(result);
        }
        return result;
    }

    /** {@code source} is asked once for each place, for the reason that {@link Predicates} gives. */
    public Supplier<Expr> add(Supplier<Expr> source) {
        operands.add(new Operand(source));
        return operands.getLast();
    }

    /** An operand that is computed once even if it is not volatile. */
    public Supplier<Expr> addOnce(Expr value) {
        var operand = new Operand(() -> value);
        operand.drawn = value;
        operands.add(operand);
        return operand;
    }

    public List<Supplier<Expr>> addAll(List<Supplier<Expr>> sources) {
        return sources.stream().map(this::add).toList();
    }

    private static final class Operand implements Supplier<Expr> {
        private final Supplier<Expr> source;
        private final long id = VARIABLES.incrementAndGet();
        private @Nullable Expr drawn;
        private int uses;

        Operand(Supplier<Expr> source) {
            this.source = source;
        }

        @Override
        public Expr get() {
            uses++;
            if (drawn == null) {
                Expr value = source.get();
                if (uses > 1 || !Exprs.isVolatileAnywhere(value)) {
                    return value;
                }
                drawn = value;
            }
            return variable(drawn);
        }

        Expr around(Expr body) {
            Expr value = drawn;
            if (value == null) {
                return body;
            }
            Expr variable = variable(value);
            return uses == 1
                    ? Exprs.transformUp(body, part -> part.equals(variable) ? value : part)
                    : new Expr.Call(new Operation.Let(id), List.of(value, body), body.type());
        }

        private Expr variable(Expr value) {
            return new Expr.Call(new Operation.Variable(id), List.of(), value.type());
        }
    }
}
