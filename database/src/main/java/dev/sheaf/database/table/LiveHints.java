package dev.sheaf.database.table;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.extension.Filter;
import dev.sheaf.extension.ScanHints;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hints of one pass. A row is needed if some attached reader needs it, and a reader does if it passes all that
 * reader's dynamic filters. So a reader without bounds keeps the others' from the table, until it has left.
 */
record LiveHints(OptionalLong limit, List<ScanReader> readers, DomainFilters filters, ScanContext context)
        implements ScanHints {
    @Override
    public Optional<Filter> dynamicFilter() {
        List<@Nullable Filter> wanted = IntStream.range(0, readers.size())
                .filter(context::isAttached)
                .<@Nullable Filter>mapToObj(reader -> wantedBy(readers.get(reader)))
                .distinct()
                .toList();
        return Optional.ofNullable(Filters.anyOf(wanted));
    }

    private @Nullable Filter wantedBy(ScanReader reader) {
        return Filters.junction(
                reader.dynamicFilters().stream()
                        .map(this::current)
                        .filter(Objects::nonNull)
                        .toList(),
                Filter.And::new);
    }

    private @Nullable Filter current(FilterTarget target) {
        List<Domain> domains = context.bound(target.filter()).domains();
        List<BoundExpr> terms = target.terms();
        return domains == null
                ? null
                : Filters.anyOf(IntStream.range(0, terms.size())
                        .<@Nullable Filter>mapToObj(term -> filters.translate(terms.get(term), domains.get(term)))
                        .toList());
    }
}
