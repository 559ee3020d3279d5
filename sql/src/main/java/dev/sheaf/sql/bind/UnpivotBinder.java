package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemsContext;
import dev.sheaf.sql.parser.SqlParser.TextLiteralContext;
import dev.sheaf.sql.parser.SqlParser.UnpivotClauseContext;
import dev.sheaf.sql.parser.SqlParser.UnpivotContext;
import dev.sheaf.sql.parser.SqlParser.ValueNamesContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds UNPIVOT as an unnest of two lists that run in step, of the columns' names and of their values. So rows keep their order. */
final class UnpivotBinder {
    /** What one row of the result takes from a row of the source. */
    private record Group(String name, List<Expr> values) {}

    private final FromItem source;
    private final Scope scope;
    private final Set<Column> consumed = new HashSet<>();

    UnpivotBinder(Environment environment, FromItem source) {
        this.source = source;
        this.scope = Scope.of(environment, source.namespace(), Clause.PIVOT);
    }

    Plan.Root bind(UnpivotContext syntax) {
        return syntax.name == null
                ? bind(syntax.selectItems(), "name", List.of("value"), false)
                : bind(syntax.selectItems(), Name.of(syntax.name).text(), namesOf(syntax.valueNames()), false);
    }

    Plan.Root bind(UnpivotClauseContext syntax) {
        return bind(
                syntax.selectItems(),
                Name.of(syntax.name).text(),
                namesOf(syntax.valueNames()),
                syntax.INCLUDE() != null);
    }

    private static List<String> namesOf(ValueNamesContext syntax) {
        return syntax.label().stream().map(label -> Name.of(label).text()).toList();
    }

    private Plan.Root bind(
            SelectItemsContext columns, String nameColumn, List<String> valueColumns, boolean keepsNulls) {
        List<Group> groups = columns.selectItem().stream()
                .flatMap(item -> groupsOf(item).stream())
                .toList();
        List<List<Expr>> lists = lists(groups, valueColumns.size());
        var nested = new NestedValues(scope.binding().calls());
        PlanNode.Unnest unnest =
                Unnests.over(source.node(), lists.stream().map(nested::list).toList());
        List<Column> added = unnest.elements().stream().map(Assignment::column).toList();
        List<Expr> present = added.stream()
                .skip(1)
                .map(value -> Exprs.not(Exprs.isNull(value.ref())))
                .toList();

        var projection = new Projection();
        var names = new ArrayList<String>();
        for (Namespace.Entry entry : source.namespace().columns()) {
            if (!consumed.contains(entry.column())) {
                projection.add(entry.name(), entry.column().ref());
                names.add(entry.name());
            }
        }
        for (int i = 0; i < added.size(); i++) {
            // The list has dropped any collation.
            projection.add(
                    added.get(i).name(),
                    Conversions.cast(added.get(i).ref(), lists.get(i).getFirst().type()));
        }
        names.add(nameColumn);
        names.addAll(valueColumns);
        return new Plan.Root(
                projection.over(keepsNulls ? unnest : Projections.filter(unnest, present)),
                FromItem.distinctNames(names));
    }

    /** That of the names, and then one for each column of values. */
    private static List<List<Expr>> lists(List<Group> groups, int width) {
        if (groups.isEmpty()) {
            throw Errors.invalid("UNPIVOT has no columns: EXCLUDE removes them all");
        }
        for (Group group : groups) {
            if (group.values().size() != width) {
                throw Errors.invalid("UNPIVOT has " + width + (width == 1 ? " column" : " columns")
                        + " for values, but " + Errors.quote(group.name()) + " has "
                        + group.values().size());
            }
        }
        var lists = new ArrayList<List<Expr>>();
        lists.add(groups.stream().map(group -> Literals.text(group.name())).toList());
        for (int i = 0; i < width; i++) {
            int position = i;
            lists.add(Conversions.unify(
                    groups.stream().map(group -> group.values().get(position)).toList(), "the columns of UNPIVOT"));
        }
        return lists;
    }

    private List<Group> groupsOf(SelectItemContext item) {
        String alias = SelectList.aliasOf(item);
        ParserRuleContext written = item.expression() == null ? item : Syntax.unwrap(item.expression());
        if (written instanceof ParenthesizedContext row) {
            List<Expr> values =
                    row.expressions().expression().stream().map(this::column).toList();
            String name = values.stream().map(this::consume).collect(Collectors.joining("_"));
            return List.of(new Group(Objects.requireNonNullElse(alias, name), values));
        }
        if (written instanceof TextLiteralContext) {
            Expr value = column(item.expression());
            return List.of(new Group(Objects.requireNonNullElse(alias, consume(value)), List.of(value)));
        }
        var groups = new ArrayList<Group>();
        for (SelectList.Item each : SelectList.itemsOf(item, scope)) {
            String column = consume(each.value());
            groups.add(new Group(alias == null && each.syntax() != null ? column : each.name(), List.of(each.value())));
        }
        return groups;
    }

    /** A column's name may stand in single quotes. */
    private Expr column(ExpressionContext syntax) {
        return Syntax.unwrap(syntax) instanceof TextLiteralContext text
                ? new ColumnResolver(scope).resolve(List.of(new Name(Syntax.string(text.STRING()), true)))
                : scope.bind(syntax);
    }

    /** Takes the one column that {@code value} reads out of the result, and gives its name. */
    private String consume(Expr value) {
        Set<Column> read = ColumnReads.inputsOf(value, scope.binding().subtrees());
        if (read.size() != 1) {
            throw Errors.invalid(
                    "Each value of UNPIVOT must read exactly one column, but " + value + " reads " + read.size());
        }
        consumed.addAll(read);
        return source.namespace().nameOf(read.iterator().next());
    }
}
