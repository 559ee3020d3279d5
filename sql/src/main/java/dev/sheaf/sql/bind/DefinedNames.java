package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds macros and types by name. */
record DefinedNames(Binding binding) {
    /** The name in the first schema that has it, of those to search or of the one that is written, or null. */
    @Nullable
    QualifiedName find(@Nullable String schema, String name, QualifiedName.Space space) {
        for (String each : schemas(schema)) {
            var candidate = new QualifiedName(each, space, name);
            if (binding.catalog().contains(candidate)) {
                return candidate;
            }
        }
        return null;
    }

    /** As for tables, {@code main} also reaches what is temporary. */
    private List<String> schemas(@Nullable String written) {
        if (written == null) {
            return binding.searchPath();
        }
        String schema = QualifiedName.schemaMeantBy(written);
        return schema.equals(QualifiedName.MAIN) ? List.of(schema, QualifiedName.TEMP) : List.of(schema);
    }

    /** The error for a name that is neither a user's nor among {@code builtIn}. */
    SheafException unknown(String what, String name, QualifiedName.Space space, Collection<String> builtIn) {
        Stream<String> defined = binding.searchPath().stream()
                .flatMap(schema -> binding.catalog().definitions().names(schema, space).stream());
        return Errors.unknown(
                what, name, Stream.concat(defined, builtIn.stream()).toList());
    }
}
