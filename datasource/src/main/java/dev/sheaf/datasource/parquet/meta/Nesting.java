package dev.sheaf.datasource.parquet.meta;

import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * Where a node stands in a file's schema, as the format's two levels count it.
 *
 * @param definition the optional and repeated nodes down to this one. An entry of a lower level has no value here
 * @param repetition the repeated nodes down to this one. An entry of this level starts their next element
 * @param isInGroup whether the node is below the top level
 */
public record Nesting(int definition, int repetition, boolean isInGroup) {
    public static final Nesting REQUIRED = new Nesting(0, 0, false);
    public static final Nesting OPTIONAL = new Nesting(1, 0, false);

    /** The levels of {@code element}, given that these are its parent's. */
    Nesting below(SchemaElement element, boolean isTopLevel) {
        FieldRepetitionType kind = element.getRepetition_type();
        int repeats = kind == FieldRepetitionType.REPEATED ? 1 : 0;
        int mayLack = kind == FieldRepetitionType.OPTIONAL ? 1 : repeats;
        return new Nesting(definition + mayLack, repetition + repeats, !isTopLevel);
    }
}
