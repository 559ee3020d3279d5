package dev.sheaf.datasource.parquet;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/**
 * A column for {@link TestFile} to write.
 *
 * @param encodings of its pages, in turn
 * @param values as stored: {@code Boolean}, {@code Integer}, {@code Long}, {@code Float}, {@code Double} or {@link Binary}
 */
record TestColumn(SchemaElement element, List<Encoding> encodings, List<?> values) {
    static SchemaElement optional(String name, Type type) {
        return new SchemaElement(name).setType(type).setRepetition_type(FieldRepetitionType.OPTIONAL);
    }

    static TestColumn plain(SchemaElement element, Object... values) {
        return new TestColumn(element, List.of(Encoding.PLAIN), Arrays.asList(values));
    }

    static TestColumn generated(SchemaElement element, Encoding encoding, int rows, IntFunction<Object> value) {
        return new TestColumn(
                element,
                List.of(encoding),
                IntStream.range(0, rows).mapToObj(value).toList());
    }

    boolean isOptional() {
        return element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
    }
}
