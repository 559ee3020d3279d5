package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AttachContext;
import dev.sheaf.sql.parser.SqlParser.CatalogCommandContext;
import dev.sheaf.sql.parser.SqlParser.DetachContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.OptimizeContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.RetainContext;
import dev.sheaf.sql.parser.SqlParser.UseContext;
import dev.sheaf.sql.parser.SqlParser.VacuumContext;
import dev.sheaf.sql.parser.Syntax;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds the statements about whole catalogs, and about the files of their tables. */
record CatalogBinder(Environment environment) {
    /** The last name of a plain path, up to any extension. An address is none, and may hold a secret. */
    private static final Pattern LAST_NAME = Pattern.compile("(?:[^:]*[/\\\\])?([^/\\\\:.]+)(?:\\.\\w+)?[/\\\\]?");

    Statement bind(CatalogCommandContext syntax) {
        return switch (syntax) {
            case AttachContext attach -> attach(attach);
            case DetachContext detach ->
                new Statement.Detach(Name.of(detach.identifier()).text(), detach.IF() != null);
            case OptimizeContext optimize -> new Statement.Optimize(table(optimize.qualifiedName()));
            case VacuumContext vacuum ->
                new Statement.Vacuum(
                        vacuumed(vacuum.qualifiedName()),
                        vacuum.expression() == null ? Duration.ZERO : retention(vacuum.expression()));
            case RetainContext retain ->
                new Statement.Retain(
                        whole(
                                retain.identifier() == null
                                        ? names().currentCatalog()
                                        : names().catalog(Name.of(retain.identifier()))),
                        retention(retain.expression()));
            default -> throw new IllegalStateException("Not a command: " + syntax.getClass());
        };
    }

    Statement use(UseContext syntax) {
        List<Name> parts = Name.partsOf(syntax.qualifiedName());
        String schema = names().schema(syntax.qualifiedName()).name();
        String catalog = parts.size() == 1 ? names().catalogNamed(parts.getFirst()) : null;
        return catalog == null || names().hasSchema(schema)
                ? new Statement.Use(QualifiedName.catalogOf(schema), QualifiedName.local(schema))
                : new Statement.Use(catalog, null);
    }

    private static Statement attach(AttachContext syntax) {
        String location = Syntax.string(syntax.STRING());
        return new Statement.Attach(
                syntax.identifier() == null
                        ? lastName(location)
                        : Name.of(syntax.identifier()).text(),
                location,
                CopyBinder.withOptions(new LinkedHashMap<>(), syntax.copyOption(), "ATTACH"),
                syntax.IF() != null);
    }

    private static String lastName(String location) {
        Matcher path = LAST_NAME.matcher(location);
        if (!path.matches()) {
            throw Errors.invalid("This catalog needs a name, as in ATTACH '...' AS lake");
        }
        return path.group(1);
    }

    /** A name that is no table's may be a catalog's. */
    private QualifiedName vacuumed(@Nullable QualifiedNameContext syntax) {
        if (syntax == null) {
            return whole(names().currentCatalog());
        }
        String catalog = syntax.label().isEmpty() ? names().catalogNamed(Name.of(syntax)) : null;
        return catalog == null || environment.binding().catalog().contains(names().resolve(syntax))
                ? table(syntax)
                : whole(catalog);
    }

    private static QualifiedName whole(String catalog) {
        return QualifiedName.ofSchema(QualifiedName.schemaIn(catalog, QualifiedName.MAIN));
    }

    private QualifiedName table(QualifiedNameContext syntax) {
        QualifiedName name = names().resolve(syntax);
        if (environment.binding().catalog().definition(name).isEmpty()
                && environment.binding().catalog().streamDefinition(name).isEmpty()) {
            // Throws if there is no such name, or if the table is damaged.
            var _ = new TableBinder(environment).relation(name);
            throw Errors.invalid(Errors.quote(name) + " is not a table whose rows the database keeps");
        }
        return name;
    }

    private Duration retention(ExpressionContext syntax) {
        return new StandingBinder(environment).interval(syntax, "RETAIN");
    }

    private TableNames names() {
        return new TableNames(environment.binding());
    }
}
