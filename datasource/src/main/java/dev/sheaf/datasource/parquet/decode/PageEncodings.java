package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * Opens the values of one column's pages by their encoding. Encodings without random access are first expanded to a
 * layout that has it, so that picking rows is written once for each layout.
 */
final class PageEncodings {
    private final LeafColumn column;
    private final DecodeSpace workspace;
    private final PageBuffer expanded;
    private final PageBuffer bounds;

    PageEncodings(LeafColumn column, DecodeSpace workspace, PageBuffer expanded, PageBuffer bounds) {
        this.column = column;
        this.workspace = workspace;
        this.expanded = expanded;
        this.bounds = bounds;
    }

    /** The {@code count} values that remain of {@code page}. They are valid until the next page is opened. */
    PageValues open(Encoding encoding, Bytes page, int count) {
        Type type = column.physicalType();
        int width = column.byteWidth();
        if (encoding == Encoding.PLAIN || count == 0) {
            return plain(page, count);
        }
        return switch (encoding) {
            case RLE -> {
                require(type == Type.BOOLEAN, encoding);
                yield new BooleanValues(new RunDecoder(page.splitPrefixed(), 1), workspace.numbers);
            }
            case DELTA_BINARY_PACKED -> {
                require(type == Type.INT32 || type == Type.INT64, encoding);
                byte[] numbers = expanded.array((long) count * width);
                DeltaNumbers.expand(page, count, width, numbers, 0);
                yield fixedWidth(numbers, 0);
            }
            case DELTA_LENGTH_BYTE_ARRAY -> {
                require(type == Type.BYTE_ARRAY, encoding);
                yield DeltaBytes.ofLengths(page, count, bounds);
            }
            case DELTA_BYTE_ARRAY -> {
                require(type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY, encoding);
                DeltaBytes values = DeltaBytes.ofPrefixes(page, count, bounds, expanded);
                yield type == Type.BYTE_ARRAY ? values : values.requireWidth(width, count);
            }
            case BYTE_STREAM_SPLIT -> {
                require(type != Type.BOOLEAN && type != Type.BYTE_ARRAY, encoding);
                yield fixedWidth(joinStreams(page, count, width), 0);
            }
            default -> throw unsupported(encoding);
        };
    }

    /** Fails at once if the page is too short for {@code count} values, so the count is safe to allocate for. */
    PageValues plain(Bytes page, int count) {
        return switch (column.physicalType()) {
            case BOOLEAN ->
                new BooleanValues(RunDecoder.ofBits(page.split(Math.ceilDiv(count, 8)), 1), workspace.numbers);
            case BYTE_ARRAY -> new PrefixedBytes(page, count);
            default -> fixedWidth(page.data(), page.advance((long) count * column.byteWidth()));
        };
    }

    private PageValues fixedWidth(byte[] data, int offset) {
        return column.storesBytes()
                ? new FixedLengthBytes(data, offset, column.byteWidth())
                : new PlainNumbers(data, offset, column.byteWidth());
    }

    /** BYTE_STREAM_SPLIT has the first byte of every value, then the second of every value, and so on. */
    private byte[] joinStreams(Bytes page, int count, int width) {
        if (page.remaining() != (long) count * width) {
            throw PageException.corrupt("a page has " + page.remaining() + " bytes for " + count + " split values");
        }
        byte[] streams = page.data();
        byte[] values = expanded.array(page.remaining());
        for (int stream = 0; stream < width; stream++) {
            int start = page.advance(count);
            for (int i = 0; i < count; i++) {
                values[i * width + stream] = streams[start + i];
            }
        }
        return values;
    }

    private void require(boolean suitsType, Encoding encoding) {
        if (!suitsType) {
            throw unsupported(encoding);
        }
    }

    private PageException unsupported(Encoding encoding) {
        return PageException.unsupported("the encoding " + encoding + " for " + column.physicalType() + " values");
    }
}
