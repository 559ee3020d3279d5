package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.sql.parser.SqlParser.CreatePrefixContext;
import dev.sheaf.sql.parser.SqlParser.NewNameContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the schema of a table's name. */
record TableNames(Binding binding) {
    /** Before the name of a function or a type, it passes over whatever a user has defined. */
    static final String BUILT_IN = "pg_catalog";

    private static final Pattern PART_IN_TEXT = Pattern.compile("\"[^\"]+\"|[^\".]+");
    private static final Pattern NAME_IN_TEXT = Pattern.compile("(%1$s)(\\.(%1$s)){0,2}".formatted(PART_IN_TEXT));

    /** Whether or not there is such a table, so that whoever needs one can say what is missing. */
    QualifiedName resolve(QualifiedNameContext syntax) {
        return resolve(Name.partsOf(syntax));
    }

    QualifiedName resolve(List<Name> written) {
        String schema = schemaBefore(written);
        if (schema == null) {
            return resolve(written.getFirst());
        }
        var name = new QualifiedName(schema, written.getLast().text());
        // As in DuckDB, a temporary table also answers to main, which query builders put before every name.
        var temporary = new QualifiedName(QualifiedName.TEMP, name.name());
        return name.schema().equals(QualifiedName.MAIN) && !exists(name) && exists(temporary) ? temporary : name;
    }

    QualifiedName resolve(Name name) {
        return binding.catalog().resolve(name.text(), binding.searchPath());
    }

    /** The table that a text names, with or without a schema and double quotes. It is never parsed as SQL. */
    QualifiedName resolve(String text) {
        if (!NAME_IN_TEXT.matcher(text).matches()) {
            return resolve(new Name(text, true));
        }
        return resolve(PART_IN_TEXT
                .matcher(text)
                .results()
                .map(part -> new Name(part.group().replace("\"", ""), true))
                .toList());
    }

    private boolean exists(QualifiedName name) {
        return binding.catalog().contains(name);
    }

    /** The name of what a CREATE makes. */
    QualifiedName created(CreatePrefixContext prefix, NewNameContext syntax) {
        String schema = writtenSchema(syntax.qualifiedName());
        boolean isTemporary = prefix.TEMP() != null || prefix.TEMPORARY() != null;
        var name = new QualifiedName(
                schema == null ? binding.catalog().currentSchema() : schema, unqualified(syntax.qualifiedName()));
        if (!isTemporary) {
            return name;
        }
        if (schema != null && !name.isTemporary() && !name.schema().equals(QualifiedName.MAIN)) {
            throw Errors.invalid(
                    "A temporary object cannot be in the schema \"" + QualifiedName.ofSchema(schema) + "\"");
        }
        return new QualifiedName(QualifiedName.TEMP, name.name());
    }

    /**
     * Where a new view or macro seeks its own names. No session's temporary object may take the place of a shared one,
     * and nothing of another catalog that of one of its own.
     */
    List<String> searchPathOf(QualifiedName definition) {
        if (!definition.isTemporary() && !definition.catalog().equalsIgnoreCase(currentCatalog())) {
            String main = QualifiedName.schemaIn(definition.catalog(), QualifiedName.MAIN);
            return Stream.of(definition.schema(), main, QualifiedName.TEMP)
                    .distinct()
                    .toList();
        }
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
        if (parts.size() > 2 || (parts.size() == 2 && catalogNamed(parts.getFirst()) == null)) {
            return null;
        }
        String schema = schemaOrCatalog(parts);
        return hasSchema(schema) ? schema : null;
    }

    /** The last part of the name of something that schemas do not hold, or that goes with a table. */
    static String unqualified(QualifiedNameContext syntax) {
        return Name.partsOf(syntax).getLast().text();
    }

    /** The schema that is written before a name, if any. */
    @Nullable
    String writtenSchema(QualifiedNameContext syntax) {
        return schemaBefore(Name.partsOf(syntax));
    }

    private @Nullable String schemaBefore(List<Name> parts) {
        requireAtMost(3, parts);
        return parts.size() == 1 ? null : schemaOrCatalog(parts.subList(0, parts.size() - 1));
    }

    /** The name of a schema, which may follow its catalog's. */
    QualifiedName schema(QualifiedNameContext syntax) {
        return QualifiedName.ofSchema(schema(Name.partsOf(syntax)));
    }

    /** A lone name that is no schema's may be a catalog's, and then stands for its {@code main}. */
    String schemaOrCatalog(List<Name> parts) {
        String schema = schema(parts);
        String catalog = parts.size() == 1 ? catalogNamed(parts.getFirst()) : null;
        return catalog == null || hasSchema(schema) ? schema : QualifiedName.schemaIn(catalog, QualifiedName.MAIN);
    }

    private String schema(List<Name> parts) {
        requireAtMost(2, parts);
        Name schema = parts.getLast();
        if (parts.size() == 2) {
            return QualifiedName.schemaIn(catalog(parts.getFirst()), schema.text());
        }
        boolean isEverywhere = schema.matches(QualifiedName.TEMP) || schema.matches(QualifiedName.INFORMATION_SCHEMA);
        return QualifiedName.schemaIn(isEverywhere ? QualifiedName.CATALOG : currentCatalog(), schema.text());
    }

    /** Another session may have detached the current catalog. */
    boolean hasSchema(String schema) {
        String catalog = QualifiedName.catalogOf(schema);
        return binding.catalog().catalogNames().stream().anyMatch(catalog::equalsIgnoreCase)
                && binding.catalog().schemaNames(catalog).stream().anyMatch(schema::equalsIgnoreCase);
    }

    SheafException unknownSchema(String schema) {
        List<String> known = binding.catalog().schemaNames(QualifiedName.catalogOf(schema)).stream()
                .map(each -> QualifiedName.ofSchema(each).toString())
                .toList();
        return Errors.unknown("schema", QualifiedName.ofSchema(schema).toString(), known);
    }

    /** Within a view or a macro, that is up to it. */
    String currentCatalog() {
        return binding.searchPath().stream()
                .filter(schema -> !schema.equals(QualifiedName.TEMP))
                .findFirst()
                .map(QualifiedName::catalogOf)
                .orElse(QualifiedName.CATALOG);
    }

    String catalog(Name name) {
        String catalog = catalogNamed(name);
        if (catalog == null) {
            throw Errors.name(
                    SqlState.UNKNOWN_CATALOG,
                    "Unknown catalog " + name
                            + Suggestions.hint(name.text(), binding.catalog().catalogNames()));
        }
        return catalog;
    }

    /** A definition in an attached folder calls that folder {@code sheaf}, as it does when the folder is opened. */
    @Nullable
    String catalogNamed(Name name) {
        if (name.matches(QualifiedName.CATALOG) && !binding.expansions().isEmpty()) {
            return binding.expansions().getLast().name().catalog();
        }
        return binding.catalog().catalogNames().stream()
                .filter(name.text()::equalsIgnoreCase)
                .findFirst()
                .orElse(null);
    }

    private static void requireAtMost(int most, List<Name> parts) {
        if (parts.size() > most) {
            throw Errors.name("The name " + parts.stream().map(Name::text).collect(Collectors.joining("."))
                    + " has too many parts");
        }
    }
}
