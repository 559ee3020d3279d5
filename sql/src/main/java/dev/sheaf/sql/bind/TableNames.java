package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.sql.parser.SqlParser.CreatePrefixContext;
import dev.sheaf.sql.parser.SqlParser.NewNameContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the schema of a table's name. */
record TableNames(Binding binding) {
    /** Before the name of a function or a type, it passes over whatever a user has defined. */
    static final String BUILT_IN = "pg_catalog";

    private static final Pattern NAME_IN_TEXT = Pattern.compile("(\"[^\"]+\"|[^\".]+)(?:\\.(\"[^\"]+\"|[^\".]+))?");

    /** Whether or not there is such a table, so that whoever needs one can say what is missing. */
    QualifiedName resolve(QualifiedNameContext syntax) {
        return resolve(Name.partsOf(syntax));
    }

    QualifiedName resolve(List<Name> written) {
        List<Name> parts = withoutCatalog(written, 2);
        if (parts.size() == 1) {
            return resolve(parts.getFirst());
        }
        var name = new QualifiedName(parts.getFirst().text(), parts.getLast().text());
        // As in DuckDB, a temporary table also answers to main, which query builders put before every name.
        var temporary = new QualifiedName(QualifiedName.TEMP, name.name());
        return name.schema().equals(QualifiedName.MAIN) && !exists(name) && exists(temporary) ? temporary : name;
    }

    QualifiedName resolve(Name name) {
        return binding.catalog().resolve(name.text(), binding.searchPath());
    }

    /** The table that a text names, with or without a schema and double quotes. It is never parsed as SQL. */
    QualifiedName resolve(String text) {
        Matcher parts = NAME_IN_TEXT.matcher(text);
        if (!parts.matches()) {
            return resolve(new Name(text, true));
        }
        String first = parts.group(1).replace("\"", "");
        return parts.group(2) == null
                ? resolve(new Name(first, true))
                : new QualifiedName(first, parts.group(2).replace("\"", ""));
    }

    private boolean exists(QualifiedName name) {
        return binding.catalog().contains(name);
    }

    /** The name of what a CREATE makes. */
    QualifiedName created(CreatePrefixContext prefix, NewNameContext syntax) {
        List<Name> parts = parts(syntax.qualifiedName());
        boolean isTemporary = prefix.TEMP() != null || prefix.TEMPORARY() != null;
        var name = new QualifiedName(
                parts.size() > 1 ? parts.getFirst().text() : binding.catalog().currentSchema(),
                parts.getLast().text());
        if (!isTemporary) {
            return name;
        }
        if (parts.size() > 1 && !name.isTemporary() && !name.schema().equals(QualifiedName.MAIN)) {
            throw Errors.invalid("A temporary object cannot be in the schema " + parts.getFirst());
        }
        return new QualifiedName(QualifiedName.TEMP, name.name());
    }

    /** Where a new view or macro seeks its own names. No session's temporary object may take the place of a shared one. */
    List<String> searchPathOf(QualifiedName definition) {
        return binding.searchPath().stream()
                .sorted(Comparator.comparing(schema -> !definition.isTemporary() && schema.equals(QualifiedName.TEMP)))
                .toList();
    }

    /** The schema that {@code parts} name before a function: {@link #BUILT_IN}, one of the catalog's, or null for none. */
    @Nullable
    String schemaOfFunction(List<Name> parts) {
        String path = parts.stream().map(Name::lowerCase).collect(Collectors.joining("."));
        if (path.equals(BUILT_IN) || path.equals("system") || path.equals("system.main")) {
            return BUILT_IN;
        }
        boolean mayBeSchema =
                parts.size() == 1 || (parts.size() == 2 && parts.getFirst().matches(QualifiedName.CATALOG));
        String schema = QualifiedName.schemaMeantBy(parts.getLast().text());
        return mayBeSchema && binding.catalog().schemaNames().stream().anyMatch(schema::equalsIgnoreCase)
                ? schema
                : null;
    }

    /** The last part of the name of something that schemas do not hold, or that goes with a table. */
    static String unqualified(QualifiedNameContext syntax) {
        return parts(syntax).getLast().text();
    }

    /** The schema that is written before a name, if any. */
    static @Nullable String writtenSchema(QualifiedNameContext syntax) {
        List<Name> parts = parts(syntax);
        return parts.size() > 1 ? QualifiedName.schemaMeantBy(parts.getFirst().text()) : null;
    }

    /** The name of a schema, which may follow the catalog's. */
    static QualifiedName schema(QualifiedNameContext syntax) {
        return QualifiedName.ofSchema(
                withoutCatalog(Name.partsOf(syntax), 1).getFirst().text());
    }

    private static List<Name> parts(QualifiedNameContext syntax) {
        return withoutCatalog(Name.partsOf(syntax), 2);
    }

    private static List<Name> withoutCatalog(List<Name> parts, int most) {
        if (parts.size() > most + 1) {
            throw Errors.name("The name " + parts.stream().map(Name::text).collect(Collectors.joining("."))
                    + " has too many parts");
        }
        if (parts.size() > most && !parts.getFirst().matches(QualifiedName.CATALOG)) {
            throw Errors.name("Unknown catalog " + parts.getFirst() + ": the only one is " + QualifiedName.CATALOG);
        }
        return parts.subList(Math.max(parts.size() - most, 0), parts.size());
    }
}
