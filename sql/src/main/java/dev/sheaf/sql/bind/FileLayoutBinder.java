package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.FileLayout.OrderKey;
import dev.sheaf.logical.catalog.FileLayout.PartitionKey;
import dev.sheaf.logical.catalog.FileLayout.Transform;
import dev.sheaf.sql.parser.SqlParser.FileLayoutContext;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.OrderedColumnContext;
import dev.sheaf.sql.parser.SqlParser.PartitionKeyContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Binds the PARTITIONED BY and SORTED BY of a new {@code table}. */
record FileLayoutBinder(TableDraft table) {
    FileLayout bind(FileLayoutContext syntax) {
        return new FileLayout(
                syntax.partitionKey().stream().map(this::partitionKey).toList(),
                syntax.orderedColumn().stream().map(this::orderKey).toList());
    }

    /** Spark writes {@code days(ts)} and {@code bucket(8, id)}, and Trino {@code day(ts)} and {@code bucket(id, 8)}. */
    private PartitionKey partitionKey(PartitionKeyContext syntax) {
        String column = column(syntax.column);
        if (syntax.transform == null) {
            return new PartitionKey(column, Transform.IDENTITY, 0);
        }
        String written = Name.of(syntax.transform).text().toLowerCase(Locale.ROOT);
        List<String> names = Arrays.stream(Transform.values())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        int known = names.indexOf(written.replaceFirst("s$", ""));
        if (known < 0) {
            throw Errors.invalid(
                    "Unknown partition transform " + Errors.quote(written) + ": use " + String.join(", ", names));
        }
        Transform transform = Transform.valueOf(names.get(known).toUpperCase(Locale.ROOT));
        TerminalNode number = syntax.INTEGER();
        if (!transform.takesNumber() && number == null) {
            return new PartitionKey(column, transform, 0);
        }
        if (!transform.takesNumber() || number == null || !number.getText().matches("[1-9]\\d{0,8}")) {
            throw Errors.invalid("The partition transform " + written + " takes "
                    + (transform.takesNumber() ? "a number from 1 to 999999999 and " : "only ") + "a column");
        }
        return new PartitionKey(column, transform, Integer.parseInt(number.getText()));
    }

    private OrderKey orderKey(OrderedColumnContext syntax) {
        return new OrderKey(
                column(syntax.identifier()),
                syntax.direction().DESC() != null,
                Ordering.putsNullsFirst(syntax.direction()));
    }

    private String column(IdentifierContext name) {
        return table.columnNames(List.of(Name.of(name))).getFirst();
    }
}
