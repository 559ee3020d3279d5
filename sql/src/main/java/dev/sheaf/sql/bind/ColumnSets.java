package dev.sheaf.sql.bind;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.InvalidPatternException;
import dev.sheaf.exec.regex.Regex;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code COLUMNS(...)}. The whole expression that holds it is bound once for each chosen column, so that {@code
 * max(COLUMNS('q.'))} is {@code max(q1), max(q2)}. Unpacked, by a star or by UNPACK, it is a run of arguments instead.
 */
final class ColumnSets {
    private static final Pattern CAPTURE = Pattern.compile("\\\\([0-9\\\\])");

    /** A chosen column. {@code captures} are its name and then the groups of the regular expression that chose it. */
    record Choice(Stars.Member column, List<String> captures) {
        static Choice of(Stars.Member column) {
            return new Choice(column, List.of(column.name()));
        }

        /** The alias, with each of {@code \0} to {@code \9} replaced by that capture. */
        String nameUnder(@Nullable String alias) {
            return alias == null
                    ? column.name()
                    : CAPTURE.matcher(alias).replaceAll(match -> Matcher.quoteReplacement(capture(match.group(1))));
        }

        private String capture(String digit) {
            if (digit.equals("\\")) {
                return digit;
            }
            if (Integer.parseInt(digit) >= captures.size()) {
                throw Errors.invalid(
                        "The alias uses \\" + digit + ", but the columns were chosen without such a group");
            }
            return captures.get(Integer.parseInt(digit));
        }

        Expr bind(ExpressionContext expression, Scope scope) {
            scope.binding().limits().repeat(expression);
            return scope.withNamespace(scope.namespace().choosing(column.value()))
                    .bind(expression);
        }
    }

    private ColumnSets() {}

    /** What the COLUMNS in an expression chooses. Empty if there is none. */
    static List<Choice> in(ExpressionContext expression, Scope scope) {
        var found = new ArrayList<ColumnsContext>(0);
        collect(expression, found);
        if (found.isEmpty()) {
            return List.of();
        }
        List<Choice> choices = choose(found.getFirst(), scope);
        for (ColumnsContext other : found.subList(1, found.size())) {
            if (!spelling(other, scope).equals(spelling(found.getFirst(), scope))) {
                throw Errors.invalid("One expression cannot hold two different COLUMNS, as "
                        + SelectList.describe(expression) + " does");
            }
        }
        return choices;
    }

    private static List<Object> spelling(ColumnsContext columns, Scope scope) {
        return List.of(columns.getChild(2).getText(), scope.binding().parametersIn(columns));
    }

    private static void collect(ParseTree syntax, List<ColumnsContext> found) {
        if (syntax instanceof ColumnsContext columns) {
            if (columns.STAR() == null) {
                found.add(columns);
            }
        } else if (!(syntax instanceof QueryContext) && !isUnpack(syntax)) {
            for (int i = 0; i < syntax.getChildCount(); i++) {
                collect(syntax.getChild(i), found);
            }
        }
    }

    /** The expression for each column that it chooses, or else the one that {@code plain} gives. */
    static List<Expr> bindEach(ExpressionContext expression, Scope scope, Supplier<Expr> plain) {
        List<Choice> choices = in(expression, scope);
        return choices.isEmpty()
                ? List.of(plain.get())
                : choices.stream().map(choice -> choice.bind(expression, scope)).toList();
    }

    /** The column that {@code syntax} stands for this time. */
    static Expr current(ColumnsContext syntax, Scope scope) {
        if (syntax.STAR() != null) {
            throw Errors.invalid("*COLUMNS must be a whole argument of a function, or an item of a list");
        }
        Supplier<Expr> chosen = scope.namespace().chosen();
        if (chosen == null) {
            throw Errors.invalid("COLUMNS is not allowed in " + scope.clause());
        }
        return chosen.get();
    }

    static boolean isUnpacked(ParserRuleContext argument) {
        int first = argument.start.getType();
        return argument instanceof ExpressionContext
                && (first == SqlLexer.STAR
                        ? Syntax.unwrap(argument) instanceof ColumnsContext
                        : first == SqlLexer.NAME && isUnpack(Syntax.unwrap(argument)));
    }

    /** Whether it is {@code UNPACK(...)} of an expression with COLUMNS. Any other call of that name is a function's. */
    private static boolean isUnpack(ParseTree syntax) {
        return syntax instanceof CallContext call
                && Name.of(call).matches("unpack")
                && CallBinder.arguments(call).size() == 1
                && !Trees.findAllTokenNodes(call, SqlLexer.COLUMNS).isEmpty();
    }

    /** The columns of an argument that {@link #isUnpacked}. */
    static List<Stars.Member> unpack(ParserRuleContext argument, Scope scope) {
        ParserRuleContext syntax = Syntax.unwrap(argument);
        if (syntax instanceof ColumnsContext columns) {
            return choose(columns, scope).stream().map(Choice::column).toList();
        }
        ExpressionContext each = CallBinder.arguments((CallContext) syntax).getFirst();
        return in(each, scope).stream()
                .map(choice -> new Stars.Member("", choice.column().name(), () -> choice.bind(each, scope), null))
                .toList();
    }

    private static List<Choice> choose(ColumnsContext syntax, Scope scope) {
        var stars = new Stars(scope);
        List<Stars.Member> all = stars.ofAllTables();
        List<Choice> choices = syntax.star() != null
                ? stars.expand(syntax.star()).stream().map(Choice::of).toList()
                : chooseBy(selector(syntax.expression(), all, scope.in(Clause.COLUMN_CHOICE)), all);
        if (choices.isEmpty()) {
            throw Stars.noneMatches(syntax, all);
        }
        return choices;
    }

    /** A lambda stands for the list of the names that it holds for. */
    private static Scalar selector(ExpressionContext syntax, List<Stars.Member> all, Scope scope) {
        if (!LambdaBinder.isLambda(syntax)) {
            return scope.evaluate(syntax);
        }
        Scalar names = NestedWriter.scalar(
                DataType.list(DataType.VARCHAR),
                all.stream().map(member -> Scalar.ofText(member.name())).toList());
        return scope.evaluate(new LambdaBinder(scope).filter(new Expr.Literal(names), syntax));
    }

    private static List<Choice> chooseBy(Scalar selector, List<Stars.Member> all) {
        if (!selector.isNull() && selector.type().equals(DataType.VARCHAR)) {
            return matching(selector.asText(), all);
        }
        if (selector.isNull()
                || selector.type().kind() != TypeKind.LIST
                || selector.elements().stream()
                        .anyMatch(name -> name.isNull() || !name.type().equals(DataType.VARCHAR))) {
            throw Errors.invalid(
                    "COLUMNS takes a star, a regular expression, a list of names or a lambda, not " + selector);
        }
        Set<Stars.Member> named = selector.elements().stream()
                .flatMap(name -> Stars.require(new Name(name.asText(), true), all, "COLUMNS").stream())
                .collect(Collectors.toSet());
        return all.stream().filter(named::contains).map(Choice::of).toList();
    }

    private static List<Choice> matching(String pattern, List<Stars.Member> all) {
        RegexMatcher matcher;
        try {
            matcher = Regex.compile(pattern, Set.of()).matcher(MemoryReservation.unbudgeted());
        } catch (InvalidPatternException e) {
            throw Errors.invalid("The regular expression '" + pattern + "' of COLUMNS is invalid: " + e.getMessage());
        }
        var choices = new ArrayList<Choice>();
        for (Stars.Member column : all) {
            if (matcher.reset(column.name()).find()) {
                Stream<String> groups = IntStream.rangeClosed(1, matcher.regex().groupCount())
                        .mapToObj(group -> matcher.start(group) == RegexMatcher.ABSENT ? "" : matcher.group(group));
                choices.add(new Choice(
                        column, Stream.concat(Stream.of(column.name()), groups).toList()));
            }
        }
        return choices;
    }
}
