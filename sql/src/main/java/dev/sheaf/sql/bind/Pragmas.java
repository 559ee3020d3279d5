package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AnalyzeContext;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.PragmaContext;
import dev.sheaf.sql.parser.SqlParser.TableArgumentContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.regex.Pattern;

/** Binds PRAGMA: a listing, another way to write SET, or a hint to another engine. */
public final class Pragmas {
    private static final List<String> LISTINGS = List.of(
            "database_list", "show", "show_databases", "show_tables", "show_tables_expanded", "table_info", "version");

    /** Scripts for DuckDB and DataFusion set these to tune or to check those engines. None can change an answer. */
    private static final Pattern HINTS = Pattern.compile(String.join(
            "|",
            "(en|dis)able_(verification|optimizer|object_cache|(print_)?progress_bar)",
            "(disable_)?verify_(external|fetch_row|parallelism|serializer)",
            "preserve_insertion_order|explain_output|disabled_optimizers|debug_(window_mode|force_external)",
            "debug_asof_iejoin|prefer_range_joins|(asof_loop|nested_loop|merge)_join_threshold|perfect_ht_threshold",
            "force_(checkpoint|compression)|(en|dis)able_checkpoint_on_shutdown|wal_autocheckpoint|checkpoint_threshold",
            "datafusion\\.(explain\\.\\w+|optimizer\\.\\w+|catalog\\.information_schema)",
            "datafusion\\.execution\\.(batch_size|coalesce_batches|collect_statistics|target_partitions)",
            "datafusion\\.execution\\.parquet\\.(pushdown_filters|reorder_filters|pruning|enable_page_index)"));

    private final Environment environment;

    Pragmas(Environment environment) {
        this.environment = environment;
    }

    public static boolean givesRows(PragmaContext syntax) {
        return LISTINGS.contains(Name.of(syntax.label()).lowerCase());
    }

    static boolean isHint(String name) {
        return HINTS.matcher(name).matches();
    }

    Statement bind(PragmaContext syntax) {
        String name = Name.of(syntax.label()).lowerCase();
        if (isHint(name)) {
            return new Statement.Hint();
        }
        if (givesRows(syntax)) {
            List<ExpressionContext> arguments = syntax.expressions() == null
                    ? List.of()
                    : syntax.expressions().expression();
            return new Statement.Query(environment.binding().plan(listing(name, arguments)));
        }
        if (syntax.optionValue() == null) {
            throw Errors.unsupported("PRAGMA " + name);
        }
        return SettingBinder.change(name, CopyBinder.value(syntax.optionValue()), false);
    }

    /** Statistics are kept as rows are written, so only the names are checked. */
    Statement bind(AnalyzeContext syntax) {
        if (syntax.qualifiedName() != null) {
            var _ = new TableBinder(environment).named(syntax.qualifiedName()).select(Name.listOf(syntax.nameList()));
        }
        return new Statement.Hint();
    }

    /** Whether it is the name of a listing as a table function, such as {@code pragma_table_info}. */
    static boolean isFunction(String name) {
        return name.startsWith("pragma_") && LISTINGS.contains(name.substring("pragma_".length()));
    }

    Plan.Root function(String name, List<TableArgumentContext> arguments) {
        return listing(
                name.substring("pragma_".length()),
                arguments.stream().map(TableArgumentContext::expression).toList());
    }

    private Plan.Root listing(String name, List<ExpressionContext> arguments) {
        boolean takesTable = name.equals("table_info") || name.equals("show");
        if (arguments.size() != (takesTable ? 1 : 0)) {
            throw Errors.invalid(
                    "PRAGMA " + name + (takesTable ? " takes the name of a table" : " takes no arguments"));
        }
        var show = new ShowBinder(environment);
        return switch (name) {
            case "table_info" -> show.tableInfo(table(arguments.getFirst()));
            case "show" -> show.columns(table(arguments.getFirst()));
            case "show_tables" -> show.query("FROM (SHOW TABLES)");
            case "show_tables_expanded" -> show.allTables();
            case "show_databases" -> show.databases();
            case "database_list" -> show.query("""
                        SELECT row_number() OVER (ORDER BY database_name <> 'sheaf', database_name) - 1 AS seq,
                            database_name AS name, NULL::VARCHAR AS file
                        FROM (SHOW DATABASES) ORDER BY seq""");
            default -> show.query("SELECT pg_catalog.version() AS library_version");
        };
    }

    private QualifiedName table(ExpressionContext syntax) {
        var names = new TableNames(environment.binding());
        Name bare = Name.ofBare(syntax);
        if (Syntax.unwrap(syntax) instanceof ColumnNameContext name
                && (bare == null || environment.binding().argument(bare) == null)) {
            return names.resolve(name.qualifiedName());
        }
        return names.resolve(NamedByText.text(
                Scope.of(environment, Namespace.EMPTY, Clause.TABLE_ARGUMENT).evaluate(syntax), "PRAGMA"));
    }
}
