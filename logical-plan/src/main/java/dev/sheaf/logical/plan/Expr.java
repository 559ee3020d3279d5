package dev.sheaf.logical.plan;

import dev.sheaf.exec.expr.ArgumentList;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/** A typed scalar expression. Coercions are already explicit casts. */
public sealed interface Expr {
    DataType type();

    /** A column of the input of the node that holds the expression. */
    record ColumnRef(Column column) implements Expr {
        @Override
        public DataType type() {
            return column.type();
        }

        @Override
        public String toString() {
            return column.name();
        }
    }

    /** A column of the outer row that the {@link Subquery} or dependent join named {@code correlation} supplies. */
    record OuterRef(CorrelationId correlation, Column column) implements Expr {
        @Override
        public DataType type() {
            return column.type();
        }

        @Override
        public String toString() {
            return "outer(" + column.name() + ")";
        }
    }

    record Literal(Scalar value) implements Expr {
        @Override
        public DataType type() {
            return value.type();
        }

        @Override
        public String toString() {
            return value.toString();
        }
    }

    record Call(Operation operation, List<Expr> arguments, DataType type) implements Expr {
        public Call {
            arguments = ArgumentList.of(arguments);
        }

        public Expr argument(int index) {
            return arguments.get(index);
        }

        public CallSite site() {
            return Exprs.site(arguments, type);
        }

        @Override
        public String toString() {
            return operation.format(arguments.stream().map(Expr::toString).toList(), type);
        }
    }

    /**
     * A query inside an expression, as front ends write it; the optimizer turns each into a dependent join. Inside
     * {@code query}, outer references to {@code correlation} read the input of the node that holds the expression.
     *
     * @param operands empty unless the form is {@link Form#ANY}; then one for each column of the query, of its type
     * @param comparison how operands compare with columns; several operands compare only as equal
     */
    record Subquery(Form form, CorrelationId correlation, PlanNode query, List<Expr> operands, Comparison comparison)
            implements Expr {
        /** IN is {@code = ANY}, and ALL is the negation of ANY with the opposite comparison. */
        public enum Form {
            SCALAR,
            EXISTS,
            ANY
        }

        @Override
        public DataType type() {
            return form == Form.SCALAR ? query.columns().getFirst().type() : DataType.BOOLEAN;
        }

        @Override
        public String toString() {
            return form + "(subquery)";
        }
    }
}
