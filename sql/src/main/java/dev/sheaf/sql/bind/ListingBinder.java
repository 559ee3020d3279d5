package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.parser.SqlParser.DescribeContext;
import dev.sheaf.sql.parser.SqlParser.ListingContext;
import dev.sheaf.sql.parser.SqlParser.ShowAllContext;
import dev.sheaf.sql.parser.SqlParser.ShowContext;
import dev.sheaf.sql.parser.SqlParser.ShowTablesContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;

/** Binds the statements that tell about tables, and that may also stand in FROM: SHOW TABLES, DESCRIBE and SUMMARIZE. */
record ListingBinder(Environment environment) {
    Plan.Root bind(ListingContext syntax) {
        Plan.Root setting = SettingBinder.show(syntax, environment.binding().catalog());
        if (setting != null) {
            return setting;
        }
        return switch (syntax) {
            case DescribeContext describe -> describe(describe);
            case ShowContext show -> new ShowBinder(environment).bind(show);
            case ShowAllContext show -> new ShowBinder(environment).bind(show);
            default -> tables((ShowTablesContext) syntax);
        };
    }

    private Plan.Root tables(ShowTablesContext syntax) {
        Catalog catalog = environment.binding().catalog();
        if (syntax.qualifiedName() == null) {
            return Listings.tables(catalog.relationNames(catalog.searchPath()));
        }
        var names = new TableNames(environment.binding());
        String schema = names.schemaOrCatalog(Name.partsOf(syntax.qualifiedName()));
        if (!names.hasSchema(schema)) {
            throw names.unknownSchema(schema);
        }
        return Listings.tables(catalog.relationNames(schema));
    }

    private Plan.Root describe(DescribeContext syntax) {
        Plan.Root rows = environment.binding().limits().underNodes(1, () -> rows(syntax));
        if (syntax.SUMMARIZE() != null) {
            return ColumnProfiles.of(rows, environment.binding().calls());
        }
        if (syntax.qualifiedName() == null || new TableBinder(environment).isCommonTable(syntax.qualifiedName())) {
            return Listings.columns(rows.fields());
        }
        return columns(new TableNames(environment.binding()).resolve(syntax.qualifiedName()), rows);
    }

    Plan.Root columns(QualifiedName table) {
        return columns(table, new TableBinder(environment).named(table).select(List.of()));
    }

    private Plan.Root columns(QualifiedName table, Plan.Root rows) {
        return Listings.columns(rows.fields(), table, environment.binding().catalog());
    }

    private Plan.Root rows(DescribeContext syntax) {
        if (syntax.query() != null) {
            return new QueryBinder(environment).bind(syntax.query());
        }
        var tables = new TableBinder(environment);
        return (syntax.STRING() != null
                        ? tables.file(Syntax.string(syntax.STRING()))
                        : tables.named(syntax.qualifiedName()))
                .select(List.of());
    }
}
