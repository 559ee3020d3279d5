package dev.sheaf.datasource.parquet.decode;

import java.util.function.Function;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The definition levels of one page of a flat column, which turn row numbers into value numbers. */
final class Levels {
    /** Null if every row has a value. */
    private final @Nullable RunDecoder levels;

    private final int valueCount;

    /** {@code valuesBefore} of the rows before {@code nextRow} have a value. */
    private int nextRow;

    private int valuesBefore;

    private Levels(@Nullable RunDecoder levels, int valueCount) {
        this.levels = levels;
        this.valueCount = valueCount;
    }

    /** Reads the levels at the start of {@code page}, and in version 1 leaves it at the values. */
    static Levels read(PageHeader header, Bytes page, int rowCount, boolean optional) {
        if (!optional) {
            return new Levels(null, rowCount);
        }
        if (header.getType() == PageType.DATA_PAGE_V2) {
            return of(page, rowCount, runs -> new RunDecoder(runs, 1));
        }
        Encoding encoding = header.getData_page_header().getDefinition_level_encoding();
        return switch (encoding) {
            case RLE -> of(page.splitPrefixed(), rowCount, runs -> new RunDecoder(runs, 1));
            case BIT_PACKED -> of(reverseBits(page.split(Math.ceilDiv(rowCount, 8))), rowCount, RunDecoder::ofBits);
            default -> throw PageException.unsupported("the encoding " + encoding + " for its levels");
        };
    }

    private static Levels of(Bytes section, int rowCount, Function<Bytes, RunDecoder> decoder) {
        var copy = new Bytes(section.data(), section.position(), section.end());
        int valueCount = decoder.apply(copy).countOnes(0, rowCount);
        return new Levels(valueCount == rowCount ? null : decoder.apply(section), valueCount);
    }

    /** The deprecated BIT_PACKED encoding fills each byte from its highest bit. */
    private static Bytes reverseBits(Bytes bits) {
        byte[] data = bits.data();
        for (int i = bits.position(); i < bits.end(); i++) {
            data[i] = (byte) (Integer.reverse(data[i]) >>> 24);
        }
        return bits;
    }

    /** The number of rows that are not NULL. */
    int valueCount() {
        return valueCount;
    }

    /**
     * Sets the workspace's picks to the positions {@code rows[from]} to {@code rows[to - 1]}, where position {@code p}
     * is row {@code p + shift} of the page. Rows only move forward from call to call.
     */
    Picks pick(int[] rows, int from, int to, int shift, Workspace workspace) {
        Picks picks = workspace.picks;
        if (levels == null) {
            picks.setAligned(rows, from, to, shift);
            return picks;
        }
        int first = rows[from];
        int end = rows[to - 1] + 1;
        int firstIndex = valuesBefore + levels.countOnes(nextRow, first + shift);
        int[] ranks = workspace.numbers;
        levels.readRange(first + shift, end - first, ranks, first);
        int values = sumInPlace(ranks, first, end);
        if (values == end - first) {
            picks.setAligned(rows, from, to, firstIndex - first);
        } else {
            picks.setRanked(rows, from, to, ranks, firstIndex);
        }
        nextRow = end + shift;
        valuesBefore = firstIndex + values;
        return picks;
    }

    /** Replaces each number, and the one at {@code end}, with the sum of those before it. Returns the total. */
    private static int sumInPlace(int[] numbers, int first, int end) {
        int sum = 0;
        for (int i = first; i < end; i++) {
            int number = numbers[i];
            numbers[i] = sum;
            sum += number;
        }
        numbers[end] = sum;
        return sum;
    }
}
