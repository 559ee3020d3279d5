package dev.sheaf.server.prometheus;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import java.util.Arrays;

/** Builds a request of remote write 1.0. Samples, exemplars and histograms go to the latest series. */
public final class WriteMessage {
    private final UnknownFieldSet.Builder request = UnknownFieldSet.newBuilder();
    private ByteString series = ByteString.EMPTY;

    /** Names and values in turn. */
    public WriteMessage series(String... labels) {
        endSeries();
        series = labels(labels);
        return this;
    }

    public WriteMessage sample(long millis, double value) {
        series = series.concat(nested(2, decimal(1, value).concat(integer(2, millis))));
        return this;
    }

    WriteMessage exemplar(long millis, double value, String... labels) {
        series =
                series.concat(nested(3, labels(labels).concat(decimal(2, value)).concat(integer(3, millis))));
        return this;
    }

    WriteMessage histogram(long millis, long count) {
        series = series.concat(nested(4, integer(1, count).concat(integer(15, millis))));
        return this;
    }

    WriteMessage metadata(int type, String metric, String help) {
        request.mergeField(3, bytes(integer(1, type).concat(text(2, metric)).concat(text(4, help))));
        return this;
    }

    private void endSeries() {
        if (!series.isEmpty()) {
            request.mergeField(1, bytes(series));
        }
        series = ByteString.EMPTY;
    }

    public byte[] compressed() {
        endSeries();
        return compress(request.build().toByteArray());
    }

    static byte[] compress(byte[] message) {
        var snappy = new SnappyJavaCompressor();
        byte[] block = new byte[snappy.maxCompressedLength(message.length)];
        return Arrays.copyOf(block, snappy.compress(message, 0, message.length, block, 0, block.length));
    }

    private static ByteString labels(String... labels) {
        ByteString all = ByteString.EMPTY;
        for (int i = 0; i < labels.length; i += 2) {
            all = all.concat(nested(1, text(1, labels[i]).concat(text(2, labels[i + 1]))));
        }
        return all;
    }

    static ByteString text(int number, String value) {
        return nested(number, ByteString.copyFromUtf8(value));
    }

    private static ByteString nested(int number, ByteString value) {
        return bytes(value).toByteString(number);
    }

    private static Field bytes(ByteString value) {
        return Field.newBuilder().addLengthDelimited(value).build();
    }

    private static ByteString integer(int number, long value) {
        return Field.newBuilder().addVarint(value).build().toByteString(number);
    }

    private static ByteString decimal(int number, double value) {
        return Field.newBuilder()
                .addFixed64(Double.doubleToRawLongBits(value))
                .build()
                .toByteString(number);
    }
}
