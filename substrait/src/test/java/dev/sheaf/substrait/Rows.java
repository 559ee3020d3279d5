package dev.sheaf.substrait;

import dev.sheaf.DataFrame;
import dev.sheaf.Result;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Results as text, so that they compare by value and print well. */
final class Rows {
    private Rows() {}

    static List<String> of(DataFrame frame) {
        return of(frame.execute());
    }

    static List<String> of(Result result) {
        int width = result.columns().size();
        return result.toList().stream()
                .map(row -> IntStream.range(0, width)
                        .mapToObj(i -> String.valueOf(row.getString(i)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
