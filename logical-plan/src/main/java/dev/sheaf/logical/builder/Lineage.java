package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The handles of one column, the latest first. A linked list, so that a chain of builders shares its tail. */
public final class Lineage {
    static final Lineage NONE = new Lineage(null, null);

    private final Expr.@Nullable OuterRef handle;
    private final @Nullable Lineage earlier;

    private Lineage(Expr.@Nullable OuterRef handle, @Nullable Lineage earlier) {
        this.handle = handle;
        this.earlier = earlier;
    }

    Lineage then(Expr.OuterRef later) {
        return new Lineage(later, this);
    }

    Stream<Expr.OuterRef> handles() {
        return Stream.iterate(this, Objects::nonNull, link -> link.earlier)
                .flatMap(link -> Stream.ofNullable(link.handle));
    }

    /** Forgets the passage through the builder that {@code rows} names. */
    Lineage without(CorrelationId rows) {
        if (handles().noneMatch(each -> each.correlation().equals(rows))) {
            return this;
        }
        Lineage kept = NONE;
        for (Expr.OuterRef each : handles().toList().reversed()) {
            kept = each.correlation().equals(rows) ? kept : kept.then(each);
        }
        return kept;
    }
}
