package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.Map;

/** A function in FROM. */
@FunctionalInterface
public interface TableFunction {
    /** The table for these constant arguments. The names of {@code options} are in lower case. */
    Table apply(List<Scalar> arguments, Map<String, Scalar> options);

    /** The same, but it may lack what is not among {@code columns}. */
    default Table apply(List<Scalar> arguments, Map<String, Scalar> options, NamedColumns columns) {
        return apply(arguments, options);
    }
}
