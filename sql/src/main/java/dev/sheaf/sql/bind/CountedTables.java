package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.FromContext;
import dev.sheaf.sql.parser.SqlParser.JoinContext;
import dev.sheaf.sql.parser.SqlParser.JoinTypeContext;
import dev.sheaf.sql.parser.SqlParser.PivotClauseContext;
import dev.sheaf.sql.parser.SqlParser.PivotContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.SelectContext;
import dev.sheaf.sql.parser.SqlParser.StarOfContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code count(t.*)}, which counts the rows that have a row of {@code t}, even one of NULLs. Only an outer join makes
 * others, so a counted table gets a column of TRUE before its first such join, which pads it with NULL like the rest.
 */
final class CountedTables {
    private static final Name MARK = new Name("*", true);

    private CountedTables() {}

    /** One side of a join, with the marks that it needs. */
    static FromItem marked(FromItem side, JoinContext join) {
        JoinTypeContext type = join.joinType();
        boolean pads = join.POSITIONAL() != null
                || (type != null && (type.LEFT() != null || type.RIGHT() != null || type.FULL() != null));
        SelectContext select = pads ? around(join, SelectContext.class) : null;
        if (select == null) {
            return side;
        }
        Namespace names = side.namespace();
        List<Name> counted = new ArrayList<>();
        collect(select, counted);
        QueryContext query = around(select, QueryContext.class);
        if (query != null && query.orderBy() != null) {
            collect(query.orderBy(), counted);
        }
        List<String> tables = names.tableNames().stream()
                .filter(table -> counted.stream()
                        .anyMatch(name ->
                                name.matches(table) && markOf(names, name).isEmpty()))
                .toList();
        if (tables.isEmpty()) {
            return side;
        }
        Projection projection = Projection.keeping(side.node().columns());
        Column mark = projection.add("present", Exprs.TRUE);
        var synonyms = new ArrayList<>(names.synonyms());
        tables.forEach(table -> synonyms.add(new Namespace.Entry(table, MARK.text(), mark)));
        return new FromItem(projection.over(side.node()), new Namespace(names.columns(), names.tables(), synonyms));
    }

    /** Leaves out FROM, where no aggregate of this query can stand. */
    private static void collect(ParserRuleContext node, List<Name> counted) {
        if (node instanceof StarOfContext table) {
            counted.add(Name.of(table));
        } else if (!(node instanceof FromContext)) {
            node.getRuleContexts(ParserRuleContext.class).forEach(child -> collect(child, counted));
        }
    }

    /** The arguments of {@code count}. */
    static List<Expr> arguments(StarOfContext syntax, Scope scope) {
        boolean isInSelect = Stream.<ParserRuleContext>iterate(syntax, Objects::nonNull, ParserRuleContext::getParent)
                .takeWhile(node -> !(node instanceof PivotContext || node instanceof PivotClauseContext))
                .anyMatch(QueryContext.class::isInstance);
        if (!isInSelect) {
            throw Errors.unsupported("count(table.*) in PIVOT, or outside the text of a query,");
        }
        Name table = Name.of(syntax);
        if (scope.namespace().columnsOf(table).isEmpty()) {
            throw Errors.unknown(
                    "table or alias", table.text(), scope.namespace().tableNames());
        }
        return markOf(scope.namespace(), table).stream()
                .<Expr>map(mark -> mark.column().ref())
                .toList();
    }

    private static List<Namespace.Entry> markOf(Namespace names, Name table) {
        return MARK.select(table.select(names.synonyms(), Namespace.Entry::table), Namespace.Entry::name);
    }

    private static <T> @Nullable T around(ParserRuleContext syntax, Class<T> kind) {
        ParserRuleContext node = syntax;
        while (node != null && !kind.isInstance(node)) {
            node = node.getParent();
        }
        return kind.cast(node);
    }
}
