package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.RenamingContext;
import dev.sheaf.sql.parser.SqlParser.ReplacementContext;
import dev.sheaf.sql.parser.SqlParser.StarContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Expands a star, of tables or of a struct, under its EXCLUDE, REPLACE, RENAME and pattern. */
final class Stars {
    /**
     * One of the columns that a star stands for.
     *
     * @param value binds it anew for each place in which it stands
     * @param replacement what REPLACE gave it, if anything
     */
    record Member(
            String table,
            String name,
            Supplier<Expr> value,
            @Nullable ExpressionContext replacement) {
        static Member of(Namespace.Entry entry) {
            return new Member(entry.table(), entry.name(), entry.column()::ref, null);
        }

        Member named(String other) {
            return new Member(table, other, value, replacement);
        }

        @Override
        public String toString() {
            return table.isEmpty() ? name : table + "." + name;
        }
    }

    private final Scope scope;

    Stars(Scope scope) {
        this.scope = scope;
    }

    List<Member> expand(StarContext star) {
        List<Member> all = star.identifier() == null ? ofAllTables() : ofQualifier(star);
        var kept = new ArrayList<>(all);
        for (QualifiedNameContext path : star.qualifiedName()) {
            kept.removeAll(require(path, all, "EXCLUDE"));
        }
        star.replacement().forEach(replacement -> replace(replacement, kept));
        var renamed = new HashMap<Member, String>();
        for (RenamingContext renaming : star.renaming()) {
            for (Member member : require(renaming.qualifiedName(), kept, "RENAME")) {
                if (renamed.put(member, Name.of(renaming.label()).text()) != null) {
                    throw Errors.name("The column " + Errors.quote(member.name()) + " is named twice in RENAME");
                }
            }
        }
        return (star.operation() == null ? kept : matching(star, kept))
                .stream()
                        .map(member -> member.named(renamed.getOrDefault(member, member.name())))
                        .toList();
    }

    List<Member> ofAllTables() {
        if (scope.namespace().columns().isEmpty()) {
            throw Errors.invalid("SELECT * needs a FROM clause");
        }
        return scope.namespace().columns().stream().map(Member::of).toList();
    }

    /** As in {@code t.*}, {@code main.t.*}, {@code s.*} and {@code t.s.inner.*}. */
    private List<Member> ofQualifier(StarContext star) {
        List<Name> parts = Stream.concat(Stream.of(star.identifier()), star.label().stream())
                .map(Name::of)
                .toList();
        Name table = Name.ofQualifier(parts);
        if (table != null && !scope.namespace().columnsOf(table).isEmpty()) {
            return scope.namespace().columnsOf(table).stream().map(Member::of).toList();
        }
        var resolver = new ColumnResolver(scope);
        Name first = parts.getFirst();
        if (scope.namespace().columnsOf(first).isEmpty() && resolver.find(null, first) == null) {
            throw Errors.unknown(
                    "table or alias",
                    table == null ? first.text() : table.text(),
                    scope.namespace().tableNames());
        }
        return ofStruct(() -> resolver.resolve(parts));
    }

    List<Member> ofStruct(Supplier<Expr> struct) {
        Expr value = struct.get();
        if (value.type().kind() != TypeKind.STRUCT) {
            throw Errors.invalid("Only a table or a struct takes .*, not a value of type " + value.type());
        }
        if (Exprs.isVolatileAnywhere(value)) {
            throw Errors.unsupported("A star after a volatile expression");
        }
        var values = new NestedValues(scope.binding().calls());
        return value.type().children().stream()
                .map(field -> new Member("", field.name(), () -> values.field(struct.get(), field.name()), null))
                .toList();
    }

    private void replace(ReplacementContext replacement, List<Member> members) {
        Name name = Name.of(replacement.label());
        List<Member> replaced = require(name, members, "REPLACE");
        if (replaced.size() > 1) {
            throw Namespace.ambiguous(name, replaced);
        }
        Member old = replaced.getFirst();
        if (old.replacement() != null) {
            throw Errors.name("The column " + name + " is named twice in REPLACE");
        }
        Supplier<Expr> value = new ExpressionBinder(scope).repeatable(replacement.expression());
        members.set(members.indexOf(old), new Member(old.table(), name.text(), value, replacement.expression()));
    }

    /** The form is DuckDB's alone, so SIMILAR TO takes a plain regular expression, as it does there. */
    private List<Member> matching(StarContext star, List<Member> members) {
        Calls calls = scope.binding().calls();
        String function = star.LIKE() != null ? "like" : star.ILIKE() != null ? "ilike" : "regexp_full_match";
        var pattern = new Expr.Literal(scope.in(Clause.COLUMN_CHOICE).evaluate(star.operation()));
        UnaryOperator<Expr> test = name -> star.GLOB() != null
                ? ShortPredicates.glob(calls, name, pattern)
                : calls.scalar(function, name, pattern);
        Scalar wanted = Scalar.ofBoolean(star.NOT() == null);
        List<Member> matching = members.stream()
                .filter(member -> wanted.equals(Conversions.evaluate(test.apply(Literals.text(member.name())))))
                .toList();
        if (matching.isEmpty()) {
            throw noneMatches(star, members);
        }
        return matching;
    }

    static SheafException noneMatches(ParserRuleContext choice, List<Member> members) {
        String text = SelectList.describe(choice);
        return Errors.name(
                SqlState.UNKNOWN_COLUMN, "No column matches " + text + Suggestions.hint(text, namesOf(members)));
    }

    private static List<Member> require(QualifiedNameContext path, List<Member> members, String clause) {
        return path.label().isEmpty()
                ? require(Name.of(path), members, clause)
                : require(Name.of(path.label().getLast()), Name.of(path).select(members, Member::table), clause);
    }

    static List<Member> require(Name name, List<Member> members, String clause) {
        List<Member> matching = name.select(members, Member::name);
        if (matching.isEmpty()) {
            throw Errors.name(
                    SqlState.UNKNOWN_COLUMN,
                    "Unknown column " + name + " in " + clause + Suggestions.hint(name.text(), namesOf(members)));
        }
        return matching;
    }

    static List<String> namesOf(List<Member> members) {
        return members.stream().map(Member::name).toList();
    }
}
