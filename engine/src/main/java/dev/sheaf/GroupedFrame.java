package dev.sheaf;

import java.util.List;

/** A frame and the keys by which to group it. Immutable. */
public final class GroupedFrame {
    private final DataFrame input;
    private final List<Expression> keys;

    GroupedFrame(DataFrame input, List<Expression> keys) {
        this.input = input;
        this.keys = keys;
    }

    /** One row for each group: its keys, and then these expressions of aggregates and keys. */
    public DataFrame aggregate(Expression... aggregates) {
        List<Expression> items = List.of(aggregates);
        return input.then((plan, assembly) ->
                plan.aggregate(Expression.items(keys, assembly), Expression.items(items, assembly)));
    }
}
