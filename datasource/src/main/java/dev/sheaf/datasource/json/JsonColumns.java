package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Objects;

/**
 * The columns of a table, and where in a row their values lie.
 *
 * @param sources the fields again, but named at every level as the keys that they read
 * @param areKeys whether rows are objects whose keys give the columns. Otherwise the one column is the row itself
 * @param holdAllRows whether the survey has shown that every row and value fits
 * @param values for each field, about how many rows have a value
 */
record JsonColumns(List<Field> fields, List<Field> sources, boolean areKeys, boolean holdAllRows, List<Long> values) {
    private static final String WHOLE_ROW = "json";

    /** @param isLoad whether the columns are those that COPY fills, so that no key may be left out */
    static JsonColumns of(JsonShape rows, JsonOptions options, boolean isLoad) {
        List<Field> stated = options.columns();
        if (!Objects.requireNonNullElse(options.records(), areRecords(rows, options))) {
            return ofWholeRows(rows, stated);
        }
        if (rows.isFolded() && (stated.isEmpty() || isLoad)) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The JSON rows have more than " + JsonShape.MAX_COLUMNS
                            + " keys: records = false reads each as a map");
        }
        List<Field> fields = stated.isEmpty() ? rows.fields() : stated;
        List<Field> sources = stated.isEmpty() ? fields : StatedKeys.rename(stated, rows);
        if (isLoad) {
            StatedKeys.requireAll(sources, rows, "");
        }
        List<Long> values = sources.stream()
                .map(source -> rows.members().get(source.name()))
                .map(member -> member == null ? 0 : member.values())
                .toList();
        return new JsonColumns(fields, sources, true, stated.isEmpty() && !rows.hasOthers(), values);
    }

    /** Whether both give the same values for a row. */
    boolean isReadAs(JsonColumns other) {
        return equals(new JsonColumns(other.fields, other.sources, other.areKeys, other.holdAllRows, values));
    }

    /** Among objects, a line such as {@code 404} is one of the errors to ignore, and no reason to give up the columns. */
    private static boolean areRecords(JsonShape rows, JsonOptions options) {
        if (!options.columns().isEmpty()) {
            return rows.hasObjects() || !rows.hasOthers() || options.columns().size() > 1;
        }
        return !rows.isFolded() && (!rows.hasOthers() || (rows.hasObjects() && options.ignoreErrors()));
    }

    private static JsonColumns ofWholeRows(JsonShape rows, List<Field> stated) {
        if (stated.size() > 1) {
            throw ReadOptions.invalid("records", "is false, so there is one column, not " + stated.size());
        }
        Field field = stated.isEmpty() ? new Field(WHOLE_ROW, rows.type()) : stated.getFirst();
        Field source = stated.isEmpty() ? field : new Field(field.name(), StatedKeys.rename(field.type(), rows));
        return new JsonColumns(List.of(field), List.of(source), false, stated.isEmpty(), List.of(rows.values()));
    }
}
