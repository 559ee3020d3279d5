package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.Optional;

/** What a user has given a name, other than relations. Names match in any case. By default there is nothing. */
public interface UserDefinitions {
    UserDefinitions NONE = new UserDefinitions() {};

    default Optional<SqlMacro> macro(QualifiedName name) {
        return Optional.empty();
    }

    default Optional<DataType> type(QualifiedName name) {
        return Optional.empty();
    }

    default List<String> names(String schema, QualifiedName.Space space) {
        return List.of();
    }

    /** The session's value from SET VARIABLE. */
    default Optional<Scalar> variable(String name) {
        return Optional.empty();
    }
}
