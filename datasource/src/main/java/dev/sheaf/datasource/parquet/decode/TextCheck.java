package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** Refuses stored text that is not UTF-8. It passes every value of a column of another type. */
final class TextCheck {
    private final boolean storesText;

    TextCheck(LeafColumn column) {
        storesText = column.type().isText();
    }

    void check(FlatVector dictionary, int count) {
        if (storesText && !Utf8Check.areValid((BytesVector) dictionary, count)) {
            throw invalid();
        }
    }

    void check(FlatVector values, Picks picks) {
        if (storesText && !Utf8Check.areValid((BytesVector) values, picks.positions, picks.from, picks.to)) {
            throw invalid();
        }
    }

    private static PageException invalid() {
        return new PageException(
                ErrorKind.DATA, "has text that is not valid UTF-8: string_as_binary = true reads its bytes", null);
    }
}
