package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.AssignmentContext;
import dev.sheaf.sql.parser.SqlParser.AssignmentsContext;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.SqlParser.ScalarSubqueryContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * What a statement does with a row for which {@code condition} is the first to hold.
 *
 * @param values by the position of their columns. Those that it leaves out keep what they have
 * @param inputs what several of the values read, and so must be computed before them
 * @param message for {@link Verb#ERROR}
 */
record RowAction(Expr condition, Verb verb, Map<Integer, Expr> values, List<Assignment> inputs, Expr message) {
    private static final Expr NO_MESSAGE = Exprs.nullOf(DataType.VARCHAR);

    enum Verb {
        INSERT,
        UPDATE,
        DELETE,
        NOTHING,
        ERROR
    }

    static RowAction of(Expr condition, Verb verb) {
        return new RowAction(condition, verb, Map.of(), List.of(), NO_MESSAGE);
    }

    static RowAction error(Expr condition, Expr message) {
        return new RowAction(condition, Verb.ERROR, Map.of(), List.of(), message);
    }

    static RowAction insert(Expr condition, List<? extends Expr> row) {
        var values = new HashMap<Integer, Expr>();
        row.forEach(value -> values.put(values.size(), value));
        return new RowAction(condition, Verb.INSERT, values, List.of(), NO_MESSAGE);
    }

    static RowAction update(Expr condition, Map<Integer, Expr> values) {
        return new RowAction(condition, Verb.UPDATE, values, List.of(), NO_MESSAGE);
    }

    /** Binds the list after SET. */
    static RowAction update(Expr condition, AssignmentsContext syntax, ChangeTarget target, Scope scope) {
        var names = new ArrayList<Name>();
        var given = new ArrayList<Optional<Expr>>();
        var inputs = new ArrayList<Assignment>();
        for (AssignmentContext assignment : syntax.assignment()) {
            if (assignment.nameList() == null) {
                names.add(target.assignedColumn(assignment.qualifiedName()));
                given.add(ChangeTarget.given(assignment.expression(), scope));
            } else {
                names.addAll(Name.listOf(assignment.nameList()));
                given.addAll(row(assignment, scope, inputs));
                if (names.size() != given.size()) {
                    throw Errors.invalid(
                            "SET " + Syntax.source(assignment.nameList()) + " needs one value for each column");
                }
            }
        }
        List<Integer> positions = target.positions(names);
        var values = new HashMap<Integer, Expr>();
        for (int i = 0; i < positions.size(); i++) {
            values.put(positions.get(i), target.valueFor(positions.get(i), given.get(i)));
        }
        return new RowAction(condition, Verb.UPDATE, values, inputs, NO_MESSAGE);
    }

    /** The right side of {@code (a, b) = ...}: values in parentheses, a subquery or a struct. */
    private static List<Optional<Expr>> row(AssignmentContext syntax, Scope scope, List<Assignment> inputs) {
        ParserRuleContext right = Syntax.unwrap(syntax.expression());
        List<ExpressionContext> written = switch (right) {
            case ParenthesizedContext list -> list.expressions().expression();
            case CallContext call when Name.of(call).matches("row") -> CallBinder.arguments(call);
            default -> syntax.nameList().identifier().size() == 1 ? List.of(syntax.expression()) : List.of();
        };
        if (!written.isEmpty()) {
            return written.stream()
                    .map(value -> ChangeTarget.given(value, scope))
                    .toList();
        }
        var nested = new NestedValues(scope.binding().calls());
        Expr struct = right instanceof ScalarSubqueryContext subquery
                ? new ExpressionBinder(scope)
                        .subquery(subquery.query(), (row, query) -> Subqueries.scalar(row, asStruct(query, nested)))
                : scope.bind(right);
        if (struct.type().kind() != TypeKind.STRUCT) {
            return List.of(Optional.of(struct));
        }
        Column whole = Column.fresh("row", struct.type());
        inputs.add(new Assignment(whole, struct));
        return struct.type().children().stream()
                .map(field -> Optional.of(nested.field(whole.ref(), field.name())))
                .toList();
    }

    private static PlanNode asStruct(PlanNode query, NestedValues nested) {
        List<Expr> values = query.columns().stream().<Expr>map(Column::ref).toList();
        List<String> names =
                IntStream.range(0, values.size()).mapToObj(i -> "column" + i).toList();
        var projection = new Projection();
        projection.add("row", nested.struct(names, values));
        return projection.over(query);
    }
}
