package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A tree of scans, filters, projections and inner equi-joins, in terms of {@link BaseColumns}, so that blocks of
 * different queries can be compared and one can be derived from another. Nothing in it can fail or is volatile, and it
 * reads no table twice.
 *
 * @param tree the order in which its query joins the tables
 * @param definitions of the tree's output columns
 */
record QueryBlock(Source source, Tree tree, Set<Expr> conjuncts, Map<Column, Expr> definitions) {
    /** Blocks with the same source differ only in their conjuncts and definitions. */
    record Source(Set<Table> tables, Set<Set<Column>> equalities) {}

    sealed interface Tree {
        Set<Table> tables();
    }

    record Leaf(Table table) implements Tree {
        @Override
        public Set<Table> tables() {
            return Set.of(table);
        }
    }

    record Pair(Tree left, Tree right, List<Expr> equalities) implements Tree {
        @Override
        public Set<Table> tables() {
            var tables = new HashSet<>(left.tables());
            tables.addAll(right.tables());
            return tables;
        }
    }

    /** Tables that {@code rows} has joined already. {@code columns} gives its column for each base column. */
    record Joined(Set<Table> tables, PlanNode rows, Map<Column, Expr> columns) implements Tree {}

    Expr inBaseColumns(Expr expr) {
        return Exprs.substitute(expr, definitions);
    }
}
