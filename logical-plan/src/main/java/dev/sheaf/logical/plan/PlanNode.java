package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.logical.catalog.Table;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A relational operator. Row order survives Filter, Project, Unnest, Transform and Limit, and no other node. */
public sealed interface PlanNode {
    /** The output, without repeats. */
    List<Column> columns();

    /** Column {@code i} is the table's field {@code fields.get(i)}. */
    record Scan(Table table, List<Integer> fields, List<Column> columns) implements PlanNode {}

    /** Rows of expressions that read no input. One row of no columns is a query without FROM. */
    record Values(List<Column> columns, List<List<Expr>> rows) implements PlanNode {}

    /** Reads the plan's shared subtree {@code ordinal}. Column {@code i} is the subtree's column {@code i}. */
    record Reference(int ordinal, List<Column> columns) implements PlanNode {}

    record Filter(PlanNode input, Expr predicate) implements PlanNode {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    record Project(PlanNode input, List<Assignment> assignments) implements PlanNode {
        @Override
        public List<Column> columns() {
            return assignments.stream().map(Assignment::column).toList();
        }
    }

    /** Passes its keys through. Without keys it gives one row even for no input; without calls it is DISTINCT. */
    record Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls) implements PlanNode {
        @Override
        public List<Column> columns() {
            return Stream.concat(keys.stream(), calls.stream().map(AggregateCall::column))
                    .toList();
        }
    }

    /** Emits every input row once for each projection, so that one aggregate can compute several groupings. */
    record Expand(PlanNode input, List<Column> columns, List<List<Expr>> projections) implements PlanNode {}

    /**
     * Gives each input row once for each element of its lists, which run in step, the shorter ones padded with NULL.
     *
     * @param elements each list, and the column that takes its elements
     * @param position counts each row's elements from 1
     * @param padsEmpty whether a row without elements is kept, with NULLs, as by a left join
     */
    record Unnest(PlanNode input, List<Assignment> elements, Column position, boolean padsEmpty) implements PlanNode {
        @Override
        public List<Column> columns() {
            return Stream.concat(input.columns().stream(), added().stream()).toList();
        }

        /** The columns that it defines. */
        public List<Column> added() {
            return Stream.concat(elements.stream().map(Assignment::column), Stream.of(position))
                    .toList();
        }

        public Unnest with(PlanNode newInput, UnaryOperator<Expr> listMapper) {
            List<Assignment> mapped =
                    Rewrites.map(elements, each -> new Assignment(each.column(), listMapper.apply(each.value())));
            return new Unnest(newInput, mapped, position, padsEmpty);
        }
    }

    /**
     * Whatever rows {@code operator} makes of the {@code arguments} of its input's rows. Nothing is known of them, so no
     * rewrite may change which rows reach it or their order, run it twice for one use, or once for two.
     */
    record Transform(PlanNode input, BatchTransform operator, List<Expr> arguments, List<Column> columns)
            implements PlanNode {}

    /** A cross join is an inner join on TRUE. */
    record Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) implements PlanNode {
        @Override
        public List<Column> columns() {
            return JoinColumns.of(this);
        }
    }

    /** A join whose right input reads the left row, through outer references to {@code correlation}. */
    record DependentJoin(JoinKind kind, CorrelationId correlation, PlanNode left, PlanNode right, Expr condition)
            implements PlanNode {
        @Override
        public List<Column> columns() {
            return JoinColumns.of(this);
        }
    }

    record Window(PlanNode input, List<Column> partitionBy, List<SortKey> orderBy, List<WindowCall> calls)
            implements PlanNode {
        @Override
        public List<Column> columns() {
            return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::column))
                    .toList();
        }
    }

    record Sort(PlanNode input, List<SortKey> keys) implements PlanNode {
        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    record Limit(PlanNode input, long offset, long count) implements PlanNode {
        public static final long ALL = Long.MAX_VALUE;

        @Override
        public List<Column> columns() {
            return input.columns();
        }
    }

    /** UNION ALL. It defines new columns, which the inputs match by position and type. */
    record Union(List<PlanNode> inputs, List<Column> columns) implements PlanNode {}

    /**
     * The rows of the first input, then what {@code step} makes of those, then of those, until it makes none. It defines
     * new columns, which the first input and the step match by position and type.
     *
     * @param step a plan of its own, without outer references. It reads the inputs as {@link LoopInput} tables.
     * @param distinct whether a row that has occurred before is dropped, as by UNION
     */
    record Recursion(List<PlanNode> inputs, Plan step, boolean distinct, List<Column> columns) implements PlanNode {}

    /** INTERSECT or EXCEPT. It passes the left columns through, which the right ones match by position and type. */
    record SetOperation(Kind kind, boolean all, PlanNode left, PlanNode right) implements PlanNode {
        public enum Kind {
            INTERSECT,
            EXCEPT
        }

        @Override
        public List<Column> columns() {
            return left.columns();
        }
    }
}
