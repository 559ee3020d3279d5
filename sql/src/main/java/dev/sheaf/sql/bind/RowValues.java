package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.SqlParser.ScalarSubqueryContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Binds {@code (a, b)} and {@code ROW(a, b)}. Beside another row, a struct or a subquery, a row compares field by field,
 * under SQL's rules for NULL. Elsewhere it is a struct, whose fields have PostgreSQL's names: f1, f2 and so on.
 */
final class RowValues {
    private final ExpressionBinder expressions;
    private final NestedValues values;

    RowValues(Scope scope) {
        this.expressions = new ExpressionBinder(scope);
        this.values = new NestedValues(scope.binding().calls());
    }

    Expr struct(List<ExpressionContext> fields) {
        return structOf(expressions.bindAll(fields));
    }

    private Expr structOf(List<Expr> fields) {
        DataType type = DataType.row(fields.stream().map(Expr::type).toList());
        return values.struct(type.children().stream().map(Field::name).toList(), fields);
    }

    static boolean isRow(ParserRuleContext syntax) {
        return !written(syntax).isEmpty();
    }

    /** Empty unless it is a row of two or more written fields. */
    private static List<ExpressionContext> written(ParserRuleContext syntax) {
        List<ExpressionContext> fields = switch (Syntax.unwrap(syntax)) {
            case ParenthesizedContext row -> row.expressions().expression();
            case CallContext call
            when call.start.getType() == SqlLexer.ROW && call.getChildCount() == 4 -> CallBinder.arguments(call);
            default -> List.of();
        };
        return fields.size() > 1 && fields.stream().noneMatch(ColumnSets::isUnpacked) ? fields : List.of();
    }

    /** The fields of a row. Any other expression is a row of one field, and may be asked for only once. */
    List<Supplier<Expr>> fields(ParserRuleContext syntax) {
        if (isRow(syntax)) {
            return written(syntax).stream().map(expressions::repeatable).toList();
        }
        Expr value = expressions.bind(syntax);
        return List.of(() -> value);
    }

    /** {@code left} is as {@link #fields} gives it. */
    Expr compare(Comparison comparison, List<Supplier<Expr>> left, ParserRuleContext rightSyntax) {
        List<Supplier<Expr>> right =
                left.size() > 1 && Syntax.unwrap(rightSyntax) instanceof ScalarSubqueryContext subquery
                        ? List.of(() -> expressions.subquery(
                                subquery.query(), (row, query) -> Subqueries.scalar(row, packed(query))))
                        : fields(rightSyntax);
        return Operands.in(operands -> Predicates.compareRows(
                comparison, spread(left, right.size(), operands), spread(right, left.size(), operands)));
    }

    /** A struct or a bare NULL as fields, if it stands beside a row of several. */
    private List<Supplier<Expr>> spread(List<Supplier<Expr>> row, int width, Operands operands) {
        if (row.size() > 1 || width == 1) {
            return row;
        }
        Expr value = row.getFirst().get();
        if (value.type().kind() != TypeKind.STRUCT) {
            return Collections.nCopies(value.equals(Exprs.nullOf(DataType.NULL)) ? width : 1, () -> value);
        }
        Supplier<Expr> struct = Subqueries.occurIn(value) ? operands.addOnce(value) : operands.add(() -> value);
        return value.type().children().stream()
                .<Supplier<Expr>>map(field -> () -> values.field(struct.get(), field.name()))
                .toList();
    }

    /** A query of one struct as one of its fields, if it is searched for a row of several. */
    PlanNode spread(PlanNode query, int width) {
        Column first = query.columns().getFirst();
        if (width == 1 || query.columns().size() > 1 || first.type().kind() != TypeKind.STRUCT) {
            return query;
        }
        var projection = new Projection();
        first.type().children().forEach(field -> projection.add(field.name(), values.field(first.ref(), field.name())));
        return projection.over(query);
    }

    private PlanNode packed(PlanNode query) {
        if (query.columns().size() == 1) {
            return query;
        }
        var projection = new Projection();
        projection.add(
                "row", structOf(query.columns().stream().<Expr>map(Column::ref).toList()));
        return projection.over(query);
    }

    /** As in PostgreSQL, a row IS NULL if all its fields are, and IS NOT NULL if none is. */
    static Expr testNulls(List<Supplier<Expr>> row, boolean negated) {
        return Exprs.and(row.stream()
                .map(field -> Exprs.isNull(field.get()))
                .map(test -> negated ? Exprs.not(test) : test)
                .toList());
    }
}
