package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.sql.parser.SqlParser.InsertContext;
import dev.sheaf.sql.parser.SqlParser.OnConflictContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Binds ON CONFLICT, OR REPLACE and OR IGNORE, as a join of the new rows with the table on its keys. */
final class UpsertBinder {
    private final ChangeTarget target;
    private final InsertContext syntax;
    private final List<Integer> given;
    private final boolean isOneRow;

    /** The new rows, under the name by which SET reads them. */
    private final FromItem excluded;

    UpsertBinder(ChangeTarget target, InsertContext syntax, InsertBinder.NewRows rows) {
        this.target = target;
        this.syntax = syntax;
        this.given = rows.given();
        this.isOneRow =
                rows.node() instanceof PlanNode.Values values && values.rows().size() == 1;
        var row = new FromItem(rows.node(), target.namespaceOf(rows.node().columns()));
        this.excluded = target.expressions().compute(target.definition(), row).as("excluded", List.of());
    }

    ChangePlan bind() {
        OnConflictContext clause = syntax.onConflict();
        if (clause != null && syntax.OR() != null) {
            throw Errors.invalid("OR REPLACE and OR IGNORE cannot stand with ON CONFLICT");
        }
        boolean updates = clause == null ? syntax.REPLACE() != null : clause.assignments() != null;
        List<List<Integer>> keys = keys(clause, updates);

        PlanNode rows = isOneRow ? excluded.node() : ChangePlan.numbered(excluded.node());
        Column place = rows.columns().getLast();
        var keyNumbers = new ArrayList<Column>();
        for (int i = 0; !isOneRow && i < keys.size(); i++) {
            rows = withKeyNumber(rows, keys.get(i));
            keyNumbers.add(rows.columns().getLast());
        }
        ChangePlan plan = updates ? updating(rows, keys.getFirst(), clause) : ignoring(rows, keys);
        // Only the standard's form is strict about a key that comes twice, as in PostgreSQL.
        ChangePlan.Repeats repeats = updates && clause != null ? ChangePlan.Repeats.FAIL : ChangePlan.Repeats.SKIP;
        return isOneRow ? plan : plan.inOrderOf(place).onRepeats(repeats, keyNumbers);
    }

    /** The columns of each key whose conflicts the statement settles. */
    private List<List<Integer>> keys(@Nullable OnConflictContext clause, boolean updates) {
        Stream<TableDefinition.Index> indexes =
                target.definition().indexes().stream().filter(TableDefinition.Index::unique);
        if (clause != null && clause.identifier() != null) {
            indexes = indexes.filter(index -> Name.of(clause.identifier()).matches(index.name()));
        }
        List<String> names = target.definition().columnNames();
        Stream<List<Integer>> keys = indexes.map(
                index -> index.columns().stream().map(names::indexOf).sorted().toList());
        if (clause != null && clause.nameList() != null) {
            keys = keys.filter(target.positions(Name.listOf(clause.nameList())).stream()
                    .sorted()
                    .toList()::equals);
        }
        List<List<Integer>> found = keys.distinct().toList();
        ParserRuleContext named =
                clause == null ? null : clause.nameList() != null ? clause.nameList() : clause.identifier();
        if (found.isEmpty() && (updates || named != null)) {
            throw new SheafException(
                    SqlState.NO_MATCHING_KEY,
                    "Table " + Errors.quote(target.name()) + " has no PRIMARY KEY or UNIQUE constraint "
                            + (named == null ? "" : Syntax.source(named) + " ") + "on which rows could conflict");
        }
        if (found.size() > 1 && updates) {
            throw new SheafException(
                    SqlState.NO_MATCHING_KEY,
                    "Table " + Errors.quote(target.name())
                            + " has several keys: name one, as in ON CONFLICT (column) DO UPDATE");
        }
        return found;
    }

    private Column proposed(int position) {
        return excluded.namespace().columns().get(position).column();
    }

    /** With a last column, which is as {@link ChangeLayout#keyNumbers} describes it. */
    private PlanNode withKeyNumber(PlanNode rows, List<Integer> key) {
        List<Column> columns = key.stream().map(this::proposed).toList();
        Column rank = Column.fresh("rank", DataType.BIGINT);
        List<SortKey> order = columns.stream()
                .map(column -> new SortKey(column, false, false))
                .toList();
        var ranked = new PlanNode.Window(rows, List.of(), order, List.of(new WindowCall(rank, Ranking.DENSE_RANK)));
        Expr isKnown = Exprs.and(columns.stream()
                .map(column -> Exprs.not(Exprs.isNull(column.ref())))
                .toList());
        var number = new Assignment(Column.fresh("key number", DataType.BIGINT), Exprs.when(isKnown, rank.ref()));
        return Projections.extend(ranked, List.of(number));
    }

    private Expr sameKey(PlanNode table, List<Integer> key) {
        return Exprs.and(key.stream()
                .map(position -> Predicates.compare(
                        Comparison.EQUAL,
                        proposed(position).ref(),
                        table.columns().get(position).ref()))
                .toList());
    }

    private RowAction insert(Expr condition) {
        return RowAction.insert(
                condition,
                excluded.namespace().plainColumns().stream().map(Column::ref).toList());
    }

    private ChangePlan ignoring(PlanNode rows, List<List<Integer>> keys) {
        PlanNode fresh = rows;
        for (List<Integer> key : keys) {
            PlanNode table = target.scan();
            fresh = JoinForm.ANTI.join(fresh, table, sameKey(table, key));
        }
        return new ChangePlan(target, fresh, List.of(insert(Exprs.TRUE)));
    }

    private ChangePlan updating(PlanNode rows, List<Integer> key, @Nullable OnConflictContext clause) {
        FromItem table = target.rows();
        PlanNode joined = JoinForm.LEFT.join(rows, table.node(), sameKey(table.node(), key));
        RowAction update = clause == null ? replacing(key) : setting(clause, table.namespace());
        return new ChangePlan(
                target, joined, List.of(insert(Exprs.isNull(target.rowId().ref())), update));
    }

    /** As in DuckDB, the columns that the statement leaves out keep their values. */
    private RowAction replacing(List<Integer> key) {
        return RowAction.update(
                Exprs.TRUE,
                given.stream()
                        .filter(position -> !key.contains(position)
                                && !target.columns().get(position).isGeneratedAlways())
                        .collect(Collectors.toMap(
                                position -> position,
                                position -> proposed(position).ref())));
    }

    /** A bare name means the row that is there. */
    private RowAction setting(OnConflictContext clause, Namespace old) {
        var namespace =
                new Namespace(old.columns(), old.beside(excluded.namespace()).tables(), List.of());
        Scope scope = Scope.of(target.environment(), namespace, Clause.WHERE);
        Expr condition = clause.where == null ? Exprs.TRUE : scope.bindCondition(clause.where, "WHERE");
        return RowAction.update(condition, clause.assignments(), target, scope.in(Clause.SET));
    }
}
