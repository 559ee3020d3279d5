package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.Span;
import java.util.List;

/**
 * What a scan needs to know of one version of a file.
 *
 * @param splits one after another, with no gaps
 */
record JsonFile(FileText text, JsonLayout layout, List<Split> splits) {
    /** @param badLines how many lines of the span {@code ignore_errors} skips, which are not among its rows */
    record Split(Span span, int rows, int badLines) {}
}
