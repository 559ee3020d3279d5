package dev.sheaf.logical.catalog;

import java.util.Comparator;

/**
 * A name within a schema. Names match in any case, so compare them by their order, or with {@link #matches}.
 *
 * <p>One string stands for a schema everywhere, as in a search path. For a schema of an attached catalog, that string
 * {@linkplain #schemaIn includes the catalog}.
 */
public record QualifiedName(String schema, Space space, String name) implements Comparable<QualifiedName> {
    /** The sets of names in a schema. A table, a macro and a type may all have the same name. */
    public enum Space {
        RELATION,
        MACRO,
        TABLE_MACRO,
        SEQUENCE,
        TYPE,
        RECURRING_QUERY
    }

    /** The name of the database's own catalog, which may stand before a schema's. */
    public static final String CATALOG = "sheaf";

    /** The schema that every database has, and in which a session starts. */
    public static final String MAIN = "main";

    /** The schema that each session has to itself. */
    public static final String TEMP = "temp";

    public static final String INFORMATION_SCHEMA = "information_schema";

    /** Not a dot, which a quoted name may have. */
    private static final char AFTER_CATALOG = '\0';

    private static final Comparator<QualifiedName> ORDER = Comparator.comparing(
                    QualifiedName::schema, String.CASE_INSENSITIVE_ORDER)
            .thenComparing(QualifiedName::space)
            .thenComparing(QualifiedName::name, String.CASE_INSENSITIVE_ORDER);

    public QualifiedName {
        schema = schemaMeantBy(schema);
    }

    /** The name of a table, a view or the like. */
    public QualifiedName(String schema, String name) {
        this(schema, Space.RELATION, name);
    }

    /** {@code public}, where a PostgreSQL session starts, is another name for {@code main}. */
    public static String schemaMeantBy(String spelling) {
        if (spelling.equalsIgnoreCase(MAIN) || spelling.equalsIgnoreCase("public")) {
            return MAIN;
        }
        return spelling.equalsIgnoreCase(TEMP) ? TEMP : spelling;
    }

    /** A schema's own name. Schemas are the entries of a schema without a name. */
    public static QualifiedName ofSchema(String schema) {
        return new QualifiedName("", schemaMeantBy(schema));
    }

    /** The string that stands for a schema of this catalog. */
    public static String schemaIn(String catalog, String localSchema) {
        return catalog.equalsIgnoreCase(CATALOG) ? schemaMeantBy(localSchema) : catalog + AFTER_CATALOG + localSchema;
    }

    public static String catalogOf(String schema) {
        int end = schema.indexOf(AFTER_CATALOG);
        return end < 0 ? CATALOG : schema.substring(0, end);
    }

    /** A schema's name within its catalog. */
    public static String local(String schema) {
        return schema.substring(schema.indexOf(AFTER_CATALOG) + 1);
    }

    /** The schema that it lies in, or that it is the name of. */
    public String home() {
        return isSchema() ? name : schema;
    }

    public String catalog() {
        return catalogOf(home());
    }

    public boolean isAttached() {
        return !catalog().equals(CATALOG);
    }

    /** The same schema and name in another catalog. */
    public QualifiedName inCatalog(String catalog) {
        String moved = schemaIn(catalog, local(home()));
        return isSchema() ? ofSchema(moved) : new QualifiedName(moved, space, name);
    }

    public boolean isSchema() {
        return schema.isEmpty();
    }

    /** Whether it is the name of something that has rows. */
    public boolean isRelation() {
        return space == Space.RELATION && !isSchema();
    }

    /** The same name in another space. */
    public QualifiedName in(Space other) {
        return new QualifiedName(schema, other, name);
    }

    public boolean isTemporary() {
        return schema.equals(TEMP);
    }

    /** Another name in the same schema. */
    public QualifiedName sibling(String other) {
        return new QualifiedName(schema, space, other);
    }

    public boolean matches(QualifiedName other) {
        return compareTo(other) == 0;
    }

    @Override
    public int compareTo(QualifiedName other) {
        return ORDER.compare(this, other);
    }

    /** For messages and plans, which leave {@code main} out. */
    @Override
    public String toString() {
        String spelled = home().replace(AFTER_CATALOG, '.');
        return isSchema() ? spelled : schema.equals(MAIN) ? name : spelled + "." + name;
    }
}
