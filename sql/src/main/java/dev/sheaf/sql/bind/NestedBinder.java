package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.ListSubqueryContext;
import dev.sheaf.sql.parser.SqlParser.ListValueContext;
import dev.sheaf.sql.parser.SqlParser.MapValueContext;
import dev.sheaf.sql.parser.SqlParser.NamedArgumentContext;
import dev.sheaf.sql.parser.SqlParser.SelectionContext;
import dev.sheaf.sql.parser.SqlParser.SelectorContext;
import dev.sheaf.sql.parser.SqlParser.SliceContext;
import dev.sheaf.sql.parser.SqlParser.StructFieldContext;
import dev.sheaf.sql.parser.SqlParser.StructValueContext;
import dev.sheaf.sql.parser.SqlParser.TableArgumentContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Binds the syntax of lists, structs and maps: their literals, subscripts and fields, and UNNEST. */
final class NestedBinder {
    private final Scope scope;
    private final ExpressionBinder expressions;
    private final NestedValues values;

    NestedBinder(Scope scope) {
        this.scope = scope;
        this.expressions = new ExpressionBinder(scope);
        this.values = new NestedValues(scope.binding().calls());
    }

    Expr list(ListValueContext syntax) {
        return syntax.comprehension() != null
                ? new LambdaBinder(scope).comprehension(syntax.expression(0), syntax.comprehension())
                : values.list(expressions.bindAll(syntax.expression()));
    }

    Expr list(ListSubqueryContext syntax) {
        return expressions.subquery(
                syntax.query(),
                (row, query) -> Subqueries.list(row, query, scope.binding().calls()));
    }

    Expr struct(StructValueContext syntax) {
        List<String> names = syntax.structField().stream()
                .map(field -> field.STRING() != null
                        ? Syntax.string(field.STRING())
                        : Name.of(field).text())
                .toList();
        return struct(
                names,
                syntax.structField().stream()
                        .map(StructFieldContext::expression)
                        .toList());
    }

    /** {@code struct_pack(t.a, b := 1)}. A field without a name of its own takes its column's. */
    Expr struct(CallContext syntax) {
        var fields = new ArrayList<>(CallBinder.arguments(syntax));
        var names = new ArrayList<String>();
        fields.forEach(column -> names.addAll(
                ColumnSets.isUnpacked(column)
                        ? Stars.namesOf(ColumnSets.unpack(column, scope))
                        : List.of(SelectList.implicitName(column, scope.namespace()))));
        for (NamedArgumentContext field : syntax.namedArgument()) {
            names.add(Name.of(field).text());
            fields.add(field.expression());
        }
        return struct(names, fields);
    }

    private Expr struct(List<String> names, List<ExpressionContext> fields) {
        return values.struct(names, expressions.bindAll(fields));
    }

    Expr map(MapValueContext syntax) {
        return values.map(expressions.bindAll(syntax.keys), expressions.bindAll(syntax.items));
    }

    Expr selection(SelectionContext syntax) {
        List<SelectorContext> selectors = syntax.selector();
        int chained = ChainedCall.lengthOf(selectors);
        Expr result = chained == 0 ? expressions.bind(syntax.primary()) : new ChainedCall(syntax, chained).bind(scope);
        for (SelectorContext selector : selectors.subList(chained, selectors.size())) {
            result = select(result, selector);
        }
        return result;
    }

    private Expr select(Expr value, SelectorContext selector) {
        if (selector.label() != null) {
            return values.field(value, Name.of(selector.label()).text());
        }
        SliceContext slice = selector.slice();
        if (slice == null) {
            return values.subscript(value, expressions.bind(selector.first));
        }
        Expr step = slice.step == null ? null : expressions.bind(slice.step);
        Expr first = selector.first == null ? end(1, slice) : expressions.bind(selector.first);
        Expr last = slice.last == null ? end(-1, slice) : expressions.bind(slice.last);
        return scope.binding()
                .calls()
                .scalar("list_slice", step == null ? List.of(value, first, last) : List.of(value, first, last, step));
    }

    /** The position that a slice leaves out. Going backwards, it is the other end. */
    private Expr end(int position, SliceContext slice) {
        if (slice.step == null) {
            return Exprs.bigint(position);
        }
        Expr goesBack = Predicates.compare(
                Comparison.LESS, expressions.repeatable(slice.step).get(), Exprs.bigint(0));
        return Exprs.when(goesBack, Exprs.bigint(-position), Exprs.bigint(position));
    }

    /** {@code struct_insert(s, name := value)} and its like, whose named arguments make a second struct. */
    Expr withFields(String function, CallContext syntax) {
        var structs = new ArrayList<>(expressions.bindAll(CallBinder.arguments(syntax)));
        List<NamedArgumentContext> fields = syntax.namedArgument();
        structs.add(struct(
                fields.stream().map(field -> Name.of(field).text()).toList(),
                fields.stream().map(NamedArgumentContext::expression).toList()));
        return scope.binding().calls().scalar(function, structs);
    }

    Expr unnest(CallContext syntax) {
        List<ExpressionContext> arguments = CallBinder.arguments(syntax);
        if (arguments.size() != 1 || syntax.OVER() != null || CallBinder.aggregateModifier(syntax) != null) {
            throw Errors.invalid("UNNEST outside FROM takes one list and nothing else");
        }
        long depth = unnestDepth(syntax.namedArgument());
        return elementsOf(() -> values.unnestAllButLast(expressions.bind(arguments.getFirst()), depth));
    }

    private long unnestDepth(List<NamedArgumentContext> options) {
        long most = Long.MAX_VALUE;
        boolean isRecursive = false;
        for (NamedArgumentContext option : options) {
            Name name = Name.of(option);
            if (!name.matches("recursive") && !name.matches("max_depth")) {
                throw Errors.invalid("UNNEST has the options recursive and max_depth, but not " + name);
            }
            boolean isDepth = name.matches("max_depth");
            Scalar value = scope.evaluate(Conversions.cast(
                    expressions.bind(option.expression()), isDepth ? DataType.BIGINT : DataType.BOOLEAN));
            if (value.isNull() || (isDepth && value.low() < 1)) {
                throw Errors.invalid("UNNEST cannot take " + value + " as " + name);
            }
            most = isDepth ? value.low() : most;
            isRecursive |= value.low() != 0;
        }
        return isRecursive ? most : 1;
    }

    /** A value that makes a row of each element of the list. */
    Expr elementsOf(Supplier<Expr> list) {
        Clause clause = scope.clause();
        if (clause != Clause.SELECT && clause != Clause.GROUP_BY && clause != Clause.ORDER_BY) {
            throw misplacedUnnest(clause);
        }
        scope.binding().limits().stack();
        return Unnests.of(list.get());
    }

    static SheafException misplacedUnnest(Clause clause) {
        return Errors.invalid("UNNEST is not allowed in " + clause + "; put it in FROM");
    }

    FromItem unnest(FunctionTableContext syntax) {
        List<TableArgumentContext> arguments = syntax.tableArgument();
        if (arguments.isEmpty() || arguments.stream().anyMatch(argument -> argument.identifier() != null)) {
            throw Errors.invalid("UNNEST takes one or more lists and nothing else");
        }
        return unnest(
                "unnest",
                expressions.bindAll(
                        arguments.stream().map(TableArgumentContext::expression).toList()),
                syntax);
    }

    /** The elements of the lists, side by side, as a table. Its first column has the table's name. */
    FromItem unnest(String name, List<Expr> lists, FunctionTableContext syntax) {
        PlanNode.Unnest node = Unnests.over(Projections.ONE_ROW, lists);
        List<Column> columns = node.columns().subList(0, lists.size() + (syntax.ORDINALITY() == null ? 0 : 1));
        List<String> names = FromItem.rename(columns.stream().map(Column::name).toList(), List.of(name), name);
        return new FromItem(node, Namespace.of(name, names, columns));
    }
}
