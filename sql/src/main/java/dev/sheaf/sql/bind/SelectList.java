package dev.sheaf.sql.bind;

import dev.sheaf.exec.limit.ColumnCount;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ColumnPositionContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.NumberLiteralContext;
import dev.sheaf.sql.parser.SqlParser.OrderByContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.SelectListContext;
import dev.sheaf.sql.parser.SqlParser.SignedContext;
import dev.sheaf.sql.parser.Syntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The outputs of a query, with stars expanded, and the ways in which later clauses point at them. */
record SelectList(List<Item> items, List<Scope.Alias> aliases) {
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    /** {@code syntax} is null for a column that a star stands for. */
    record Item(String name, Expr value, @Nullable ExpressionContext syntax) {}

    /** Every column of the namespace. */
    static SelectList of(Namespace namespace) {
        return new SelectList(namespace.columns().stream().map(SelectList::item).toList(), List.of());
    }

    static SelectList bind(SelectListContext syntax, Scope scope) {
        return bind(syntax.selectItem(), scope);
    }

    static SelectList bind(List<SelectItemContext> syntax, Scope scope) {
        var items = new ArrayList<Item>();
        var aliases = new ArrayList<Scope.Alias>();
        // The list grows as items are bound, so that each sees the aliases before it.
        Scope growing = scope.withAliases(aliases);
        for (SelectItemContext item : syntax) {
            List<Item> bound = itemsOf(item, growing);
            items.addAll(bound);
            ColumnCount.check(items.size());
            String alias = aliasOf(item);
            if (alias != null
                    && item.expression() != null
                    && bound.stream().anyMatch(each -> item.expression().equals(each.syntax()))) {
                aliases.add(new Scope.Alias(alias, item.expression()));
            }
        }
        if (items.isEmpty()) {
            throw Errors.invalid("The select list is empty: EXCLUDE removes every column");
        }
        return new SelectList(items, aliases);
    }

    static @Nullable String aliasOf(SelectItemContext item) {
        if (item.STRING() != null) {
            return Syntax.string(item.STRING());
        }
        ParserRuleContext alias =
                item.label() != null ? item.label() : item.prefix != null ? item.prefix : item.bareAlias();
        return alias == null ? null : Name.of(alias).text();
    }

    static List<Item> itemsOf(SelectItemContext item, Scope scope) {
        String alias = aliasOf(item);
        if (item.star() == null && item.STAR() == null) {
            return itemsOf(item.expression(), alias, scope);
        }
        var stars = new Stars(scope);
        List<Stars.Member> members = item.star() != null
                ? stars.expand(item.star())
                : stars.ofStruct(new ExpressionBinder(scope).repeatable(item.expression()));
        return members.stream()
                .map(member -> new Item(
                        ColumnSets.Choice.of(member).nameUnder(alias),
                        member.value().get(),
                        member.replacement()))
                .toList();
    }

    /** One, unless it holds COLUMNS or unnests a struct. */
    static List<Item> itemsOf(ExpressionContext expression, @Nullable String alias, Scope scope) {
        List<ColumnSets.Choice> choices = ColumnSets.in(expression, scope);
        if (!choices.isEmpty()) {
            return choices.stream()
                    .map(choice -> new Item(choice.nameUnder(alias), choice.bind(expression, scope), null))
                    .toList();
        }
        String name = alias != null ? alias : implicitName(expression, scope.namespace());
        Expr value = scope.bind(expression);
        Expr struct = Unnests.structOf(value);
        return struct == null ? List.of(new Item(name, value, expression)) : fields(struct, scope);
    }

    /** A column keeps the name that its table gives it, and any other expression goes by its text. */
    static String implicitName(ExpressionContext expression, Namespace namespace) {
        if (Syntax.unwrap(expression) instanceof ColumnPositionContext position) {
            return namespace.at(position).name();
        }
        if (!(Syntax.unwrap(expression) instanceof ColumnNameContext column)) {
            return describe(expression);
        }
        QualifiedNameContext path = column.qualifiedName();
        Name table = path.label().isEmpty() ? null : Name.of(path);
        Name name = Name.of(table == null ? path : path.label().getLast());
        List<Namespace.Entry> found = namespace.find(table, name);
        return found.isEmpty() ? name.text() : found.getFirst().name();
    }

    /** An expression's text on one line. */
    static String describe(ParserRuleContext expression) {
        return WHITESPACE.matcher(Syntax.source(expression)).replaceAll(" ");
    }

    private static Item item(Namespace.Entry entry) {
        return new Item(entry.name(), entry.column().ref(), null);
    }

    private static List<Item> fields(Expr struct, Scope scope) {
        var values = new NestedValues(scope.binding().calls());
        return struct.type().children().stream()
                .map(field -> new Item(field.name(), values.field(struct, field.name()), null))
                .toList();
    }

    List<String> names() {
        return items.stream().map(Item::name).toList();
    }

    /** The item that a key of {@code clause} points at by its position or its name, or null if it does neither. */
    @Nullable
    Item pointedAt(ParserRuleContext key, String clause) {
        ParserRuleContext written = Syntax.unwrap(key);
        if (written instanceof ColumnPositionContext
                || (written instanceof NumberLiteralContext number && number.INTEGER() != null)) {
            var position = new BigInteger(written.stop.getText().replace("_", ""));
            if (position.signum() == 0 || position.compareTo(BigInteger.valueOf(items.size())) > 0) {
                throw Errors.invalid(
                        clause + " position " + position + " is out of range: it must be 1 to " + items.size());
            }
            return items.get(position.intValue() - 1);
        }
        Name name = Name.ofBare(key);
        List<Item> named = name == null ? List.of() : name.select(items, Item::name);
        if (named.stream().map(Item::value).distinct().count() > 1) {
            throw Errors.name("The name " + name + " in " + clause + " is ambiguous: several outputs have it");
        }
        return named.isEmpty() ? null : named.getFirst();
    }

    /**
     * Binds a key that points at no item. Subqueries and volatile calls differ each time that they are bound, so a key
     * that holds one is matched with the items by its text.
     */
    Expr bindKey(ExpressionContext key, Scope scope) {
        Expr value = scope.bind(key);
        if (!Subqueries.occurIn(value) && !Exprs.isVolatile(value)) {
            return value;
        }
        String text = describe(key);
        List<Scalar> parameters = scope.binding().parametersIn(key);
        return items.stream()
                .filter(item -> item.syntax() != null
                        && describe(item.syntax()).equals(text)
                        && scope.binding().parametersIn(item.syntax()).equals(parameters))
                .map(Item::value)
                .findFirst()
                .orElse(value);
    }

    /** The values of a key of ORDER BY or DISTINCT ON, where an output's name hides a column of FROM. Only COLUMNS makes several. */
    List<Expr> resolve(ExpressionContext key, String clause, Scope scope) {
        return ColumnSets.bindEach(key, scope, () -> resolveOne(key, clause, scope));
    }

    private Expr resolveOne(ExpressionContext key, String clause, Scope scope) {
        Item item = pointedAt(key, clause);
        if (item != null) {
            return item.value();
        }
        if (Syntax.unwrap(key) instanceof SignedContext collated
                && collated.collation() != null
                && collated.getChildCount() == 2) {
            item = pointedAt(collated.selection(), clause);
            if (item != null) {
                return CastBinder.collate(item.value(), collated.collation());
            }
        }
        Ordering.rejectConstant(key, clause);
        return bindKey(key, scope);
    }

    List<Ordering> orderings(@Nullable OrderByContext syntax, Scope scope) {
        if (syntax == null) {
            return List.of();
        }
        if (syntax.ALL() != null) {
            return items.stream()
                    .map(item -> Ordering.of(item.value(), syntax.direction(), scope.binding()))
                    .toList();
        }
        return syntax.sortKey().stream()
                .flatMap(key -> resolve(key.expression(), "ORDER BY", scope).stream()
                        .map(value -> Ordering.of(value, key.direction(), scope.binding())))
                .toList();
    }
}
