package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.DataType;
import java.util.List;

/** An aggregate whose state is one BLOB, which grows with its rows. */
public interface CollectingFunction extends AggregateFunction {
    @Override
    default List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BLOB);
    }

    @Override
    default boolean keepsValues() {
        return true;
    }

    @Override
    default boolean canFail(CallSite call) {
        return false;
    }
}
