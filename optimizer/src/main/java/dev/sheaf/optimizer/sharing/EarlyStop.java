package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.optimizer.shape.RankShape;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether what lies above a node may be done before the node has put out all its rows. */
sealed interface EarlyStop {
    record Never() implements EarlyStop {}

    /** A limit wants only the first {@code rows}. */
    record First(double rows) implements EarlyStop {}

    /** A top-k or a MIN/MAX wants only the best. */
    record Best(RankShape ranking) implements EarlyStop {}

    static EarlyStop of(@Nullable RankShape ranking) {
        return ranking == null ? new Never() : new Best(ranking);
    }

    /** As it reads below a node that computes {@code definitions}. */
    default EarlyStop below(Map<Column, ? extends Expr> definitions) {
        return this instanceof Best(RankShape ranking) ? new Best(ranking.substitute(definitions)) : this;
    }
}
