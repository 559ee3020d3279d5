package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CopyContext;
import dev.sheaf.sql.parser.SqlParser.CopyOptionContext;
import dev.sheaf.sql.parser.SqlParser.OptionValueContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds COPY, to files and from them. */
record CopyBinder(Environment environment) {
    Statement bind(CopyContext syntax) {
        String location = Syntax.string(syntax.STRING());
        List<Name> columns = Name.listOf(syntax.nameList());
        Binding binding = environment.binding();
        if (syntax.FROM() != null) {
            var target = new ChangeTarget(environment, syntax.qualifiedName(), null);
            return InsertBinder.copy(target, columns, location, options(syntax));
        }
        Plan.Root rows = syntax.listing() != null
                ? new ListingBinder(environment).bind(syntax.listing())
                : syntax.query() != null
                        ? new QueryBinder(environment).bind(syntax.query())
                        : new TableBinder(environment)
                                .named(syntax.qualifiedName())
                                .select(columns);
        Relations.requireDistinct(rows.names());
        return new Statement.CopyTo(binding.plan(rows), location, options(syntax));
    }

    private static Map<String, String> options(CopyContext syntax) {
        var options = new LinkedHashMap<String, String>();
        ExternalClauses clauses = ExternalClauses.of(syntax.externalClause());
        if (clauses.location() != null || !clauses.order().isEmpty()) {
            throw Errors.invalid("COPY takes neither LOCATION nor WITH ORDER");
        }
        options.putAll(clauses.options());
        if (clauses.format() != null) {
            options.put("format", clauses.format());
        }
        if (!clauses.partitions().isEmpty()) {
            options.put("partition_by", String.join(",", clauses.partitionNames()));
        }
        return withOptions(options, syntax.copyOption(), "COPY");
    }

    /** Adds to {@code options} those in the parentheses of a statement. */
    static Map<String, String> withOptions(
            Map<String, String> options, List<CopyOptionContext> written, String statement) {
        for (CopyOptionContext option : written) {
            if (options.put(Name.of(option).lowerCase(), value(option)) != null) {
                throw Errors.invalid("The " + statement + " option " + Name.of(option) + " is given twice");
            }
        }
        return Collections.unmodifiableMap(options);
    }

    /** An option without a value is true, and the names of a list are joined by commas. */
    private static String value(CopyOptionContext option) {
        if (option.nameList() != null) {
            return String.join(",", Name.textsOf(option.nameList()));
        }
        if (option.STAR() != null) {
            return "*";
        }
        return option.optionValue() == null ? "true" : value(option.optionValue());
    }

    static String value(OptionValueContext syntax) {
        if (syntax.STRING() != null) {
            return Syntax.string(syntax.STRING());
        }
        return syntax.label() != null
                ? Name.of(syntax).text()
                : syntax.getText().replace("_", "");
    }
}
