package dev.sheaf.sql.bind;

import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.NameListContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** An identifier without its quotes. It matches in any case; quotes only settle a tie in favour of the exact case. */
record Name(String text, boolean quoted) {
    /** The name with which a node starts. */
    static Name of(ParserRuleContext syntax) {
        String text = syntax.start.getText();
        if (syntax.start.getType() != SqlLexer.QUOTED_NAME) {
            return new Name(text, false);
        }
        String quote = text.substring(0, 1);
        return new Name(text.substring(1, text.length() - 1).replace(quote + quote, quote), true);
    }

    /** The names of a list that may be absent. */
    static List<Name> listOf(@Nullable NameListContext syntax) {
        return syntax == null
                ? List.of()
                : syntax.identifier().stream().map(Name::of).toList();
    }

    static List<String> textsOf(@Nullable NameListContext syntax) {
        return listOf(syntax).stream().map(Name::text).toList();
    }

    static List<Name> partsOf(QualifiedNameContext syntax) {
        return Stream.concat(Stream.of(syntax), syntax.label().stream())
                .map(Name::of)
                .toList();
    }

    /**
     * The name under which a {@link Namespace} has the table that {@code parts} stand for: a table, with or without
     * its schema and catalog. Null if they cannot be such.
     */
    static @Nullable Name ofQualifier(List<Name> parts) {
        int count = parts.size();
        if (count == 1) {
            return parts.getFirst();
        }
        if (count != 2 && count != 3) {
            return null;
        }
        String table = Namespace.qualifier(parts.get(count - 2).text, parts.getLast().text);
        return new Name(count == 2 ? table : parts.getFirst().text + "." + table, false);
    }

    /** The name that an expression consists of, or null if it is anything else. */
    static @Nullable Name ofBare(ParserRuleContext expression) {
        return Syntax.unwrap(expression) instanceof ColumnNameContext column
                        && column.qualifiedName().label().isEmpty()
                ? of(column)
                : null;
    }

    String lowerCase() {
        return text.toLowerCase(Locale.ROOT);
    }

    boolean matches(String name) {
        return text.equalsIgnoreCase(name);
    }

    /** The candidates that it stands for. */
    <T> List<T> select(List<T> candidates, Function<T, String> nameOf) {
        var matching = new ArrayList<T>(1);
        for (T candidate : candidates) {
            if (matches(nameOf.apply(candidate))) {
                matching.add(candidate);
            }
        }
        if (quoted && matching.stream().map(nameOf).anyMatch(text::equals)) {
            matching.removeIf(candidate -> !text.equals(nameOf.apply(candidate)));
        }
        return matching;
    }

    @Override
    public String toString() {
        return Errors.quote(text);
    }
}
