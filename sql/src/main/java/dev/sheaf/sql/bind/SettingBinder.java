package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.ListingContext;
import dev.sheaf.sql.parser.SqlParser.OptionValueContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.ResetContext;
import dev.sheaf.sql.parser.SqlParser.SetContext;
import dev.sheaf.sql.parser.SqlParser.SetTimeZoneContext;
import dev.sheaf.sql.parser.SqlParser.ShowContext;
import dev.sheaf.sql.parser.SqlParser.ShowTimeZoneContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds what changes or reads a setting: SET, RESET, SHOW and {@code current_setting}. */
final class SettingBinder {
    private static final String TIME_ZONE = "timezone";

    private SettingBinder() {}

    static Statement set(SetContext syntax) {
        return change(name(syntax.qualifiedName()), value(syntax.optionValue()), syntax.SESSION() != null);
    }

    /** LOCAL is the default, as in PostgreSQL, and a number is the hours east of UTC. */
    static Statement set(SetTimeZoneContext syntax) {
        OptionValueContext written = syntax.optionValue();
        String value = written.getText().equalsIgnoreCase("local") ? null : value(written);
        if (written.INTEGER() != null && !written.getText().startsWith("-")) {
            value = "+" + value;
        }
        return change(TIME_ZONE, value, syntax.SESSION() != null);
    }

    static Statement reset(ResetContext syntax) {
        return change(name(syntax.qualifiedName()), null, false);
    }

    /** Null unless it shows a setting. A table of the same name comes first. */
    static Plan.@Nullable Root show(ListingContext syntax, Catalog catalog) {
        String name = switch (syntax) {
            case ShowTimeZoneContext _ -> TIME_ZONE;
            case ShowContext show
            when show.qualifiedName() != null
                    && !catalog.contains(catalog.resolve(name(show.qualifiedName()), catalog.searchPath())) ->
                name(show.qualifiedName());
            default -> "";
        };
        if (!catalog.settings().containsKey(name)) {
            return null;
        }
        var row = new PlanNode.Values(
                List.of(Column.fresh(name, DataType.VARCHAR)), List.of(List.of(valueOf(name, catalog))));
        return new Plan.Root(row, List.of(name));
    }

    static Expr current(Scalar name, Catalog catalog) {
        if (name.isNull() || !name.type().equals(DataType.VARCHAR)) {
            throw Errors.invalid("current_setting takes the name of a setting");
        }
        return valueOf(name.asText().toLowerCase(Locale.ROOT), catalog);
    }

    private static Expr valueOf(String name, Catalog catalog) {
        String value = catalog.settings().get(name);
        if (value == null) {
            throw Errors.unknown("setting", name, catalog.settings().keySet());
        }
        return Literals.text(value);
    }

    /** DuckDB calls the current schema {@code schema}, and PostgreSQL the first of {@code search_path}. */
    static Statement change(String name, @Nullable String value, boolean sessionOnly) {
        if (Pragmas.isHint(name)) {
            return new Statement.Hint();
        }
        return name.equals("schema") || name.equals("search_path")
                ? new Statement.Use(null, value == null ? QualifiedName.MAIN : value)
                : new Statement.Set(name, value, sessionOnly);
    }

    /** The words TIME ZONE stand where the name is null. */
    private static String name(@Nullable QualifiedNameContext syntax) {
        return syntax == null
                ? TIME_ZONE
                : Name.partsOf(syntax).stream().map(Name::lowerCase).collect(Collectors.joining("."));
    }

    private static @Nullable String value(OptionValueContext syntax) {
        return syntax.start.getType() == SqlLexer.DEFAULT ? null : CopyBinder.value(syntax);
    }
}
