package dev.sheaf.server.prometheus;

import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sheaf.Session;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.server.http.HttpError;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The content of one request of remote write 1.0, as rows. What cannot be stored is left out and counted, so that one bad
 * series does not cost the sender the others. These are the messages, with their fields' numbers:
 *
 * <pre>
 * WriteRequest    1 TimeSeries*   3 MetricMetadata*
 * TimeSeries      1 Label*        2 Sample*          3 Exemplar*   4 Histogram*
 * Label           1 name          2 value
 * Sample          1 double        2 milliseconds
 * Exemplar        1 Label*        2 double           3 milliseconds
 * MetricMetadata  1 type          2 family's name    4 help        5 unit
 * </pre>
 */
final class WriteRequest implements AutoCloseable {
    // A tag is a field's number and then three bits for its encoding.
    private static final int INTEGER_1 = 1 << 3;
    private static final int INTEGER_2 = 2 << 3;
    private static final int INTEGER_3 = 3 << 3;
    private static final int DOUBLE_1 = 1 << 3 | 1;
    private static final int DOUBLE_2 = 2 << 3 | 1;
    private static final int BYTES_1 = 1 << 3 | 2;
    private static final int BYTES_2 = 2 << 3 | 2;
    private static final int BYTES_3 = 3 << 3 | 2;
    private static final int BYTES_4 = 4 << 3 | 2;
    private static final int BYTES_5 = 5 << 3 | 2;

    private static final List<String> METRIC_TYPES =
            List.of("unknown", "counter", "gauge", "histogram", "gaugehistogram", "summary", "info", "stateset");

    private static final int MAX_LABELS = 1_000;

    /** Each row repeats its series' labels, so a small request can stand for very many bytes. */
    private static final long MAX_ROW_BYTES = 128 << 20;

    private static final int BYTES_PER_ROW = 32;
    private static final int BYTES_PER_METADATA = 256;
    private static final int MAX_SHOWN_LENGTH = 200;

    private final MemoryReservation memory;
    private final SampleRows samples;
    private final SampleRows exemplars;
    private final Set<Metadata> metadata = new LinkedHashSet<>();
    private long rowBytes;
    private int refused;
    private @Nullable String firstRefusal;

    /** A series' labels in the form in which they are stored, or why it cannot be. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and each row copies the bytes.
    private record Series(
            byte[] name, byte[] labels, @Nullable String fault) {}

    private static final class Labels {
        private final SortedMap<String, String> values = new TreeMap<>();
        private @Nullable String fault;

        /** An empty value is no label. */
        void read(CodedInputStream label) throws IOException {
            ByteString name = ByteString.EMPTY;
            ByteString value = ByteString.EMPTY;
            for (int tag; (tag = label.readTag()) != 0; ) {
                switch (tag) {
                    case BYTES_1 -> name = label.readBytes();
                    case BYTES_2 -> value = label.readBytes();
                    default -> skip(label, tag);
                }
            }
            if (name.isEmpty()) {
                fault = "a label has no name";
            } else if (!name.isValidUtf8() || !value.isValidUtf8()) {
                fault = "a label is not UTF-8";
            } else if (values.size() == MAX_LABELS) {
                fault = "there are more than " + MAX_LABELS + " labels";
            } else if (!value.isEmpty() && values.put(name.toStringUtf8(), value.toStringUtf8()) != null) {
                fault = "a label's name is repeated";
            }
        }
    }

    WriteRequest(BufferAllocator allocator, MemoryReservation memory) {
        this.memory = memory;
        samples = new SampleRows(Destination.METRICS, allocator, "value", "__name__", "labels");
        exemplars =
                new SampleRows(Destination.METRICS_EXEMPLARS, allocator, "observed", "__name__", "labels", "exemplar");
    }

    /** Throws {@link IOException} if the bytes are no such message. */
    void read(byte[] message) throws IOException {
        CodedInputStream request = CodedInputStream.newInstance(message);
        for (int tag; (tag = request.readTag()) != 0; ) {
            switch (tag) {
                case BYTES_1 -> readTimeSeries(request.readBytes());
                case BYTES_3 -> readMetadata(nested(request));
                // Remote write 2.0 has only these fields, and passing over them would acknowledge nothing.
                case BYTES_4, BYTES_5 -> throw new InvalidProtocolBufferException("it has the fields of version 2.0");
                default -> skip(request, tag);
            }
        }
    }

    /** In two passes, since fields may come in any order. */
    private void readTimeSeries(ByteString message) throws IOException {
        Series series = readLabels(message.newCodedInput());
        CodedInputStream fields = message.newCodedInput();
        for (int tag; (tag = fields.readTag()) != 0; ) {
            switch (tag) {
                case BYTES_2 -> readSample(series, nested(fields));
                case BYTES_3 -> readExemplar(series, nested(fields));
                case BYTES_4 -> {
                    skip(fields, tag);
                    refuse(series, "native histograms are not supported");
                }
                default -> skip(fields, tag);
            }
        }
    }

    private static Series readLabels(CodedInputStream fields) throws IOException {
        var labels = new Labels();
        for (int tag; (tag = fields.readTag()) != 0; ) {
            if (tag == BYTES_1) {
                labels.read(nested(fields));
            } else {
                skip(fields, tag);
            }
        }
        String name = labels.values.remove(LabelMatcher.METRIC_NAME);
        return new Series(
                name == null ? new byte[0] : name.getBytes(UTF_8),
                Json.object(labels.values),
                labels.fault == null && name == null ? "the label __name__ is missing" : labels.fault);
    }

    private void readSample(Series series, CodedInputStream sample) throws IOException {
        double value = 0;
        long millis = 0;
        for (int tag; (tag = sample.readTag()) != 0; ) {
            switch (tag) {
                case DOUBLE_1 -> value = sample.readDouble();
                case INTEGER_2 -> millis = sample.readInt64();
                default -> skip(sample, tag);
            }
        }
        if (admits(series, millis)) {
            samples.add(millis * 1000, value, series.name, series.labels);
        }
    }

    private void readExemplar(Series series, CodedInputStream exemplar) throws IOException {
        var labels = new Labels();
        double value = 0;
        long millis = 0;
        for (int tag; (tag = exemplar.readTag()) != 0; ) {
            switch (tag) {
                case BYTES_1 -> labels.read(nested(exemplar));
                case DOUBLE_2 -> value = exemplar.readDouble();
                case INTEGER_3 -> millis = exemplar.readInt64();
                default -> skip(exemplar, tag);
            }
        }
        if (labels.fault != null) {
            refuse(series, "in an exemplar, " + labels.fault);
        } else if (admits(series, millis)) {
            byte[] own = Json.object(labels.values);
            charge(own.length);
            exemplars.add(millis * 1000, value, series.name, series.labels, own);
        }
    }

    private void readMetadata(CodedInputStream fields) throws IOException {
        int type = 0;
        String metric = "";
        String help = "";
        String unit = "";
        for (int tag; (tag = fields.readTag()) != 0; ) {
            switch (tag) {
                case INTEGER_1 -> type = fields.readEnum();
                case BYTES_2 -> metric = fields.readString();
                case BYTES_4 -> help = fields.readString();
                case BYTES_5 -> unit = fields.readString();
                default -> skip(fields, tag);
            }
        }
        charge(BYTES_PER_METADATA + (long) fields.getTotalBytesRead());
        metadata.add(
                new Metadata(metric, METRIC_TYPES.get(type >= 0 && type < METRIC_TYPES.size() ? type : 0), help, unit));
    }

    private static CodedInputStream nested(CodedInputStream outer) throws IOException {
        return CodedInputStream.newInstance(outer.readByteArray());
    }

    private static void skip(CodedInputStream fields, int tag) throws IOException {
        if (!fields.skipField(tag)) {
            throw new InvalidProtocolBufferException("a group ends that has not begun");
        }
    }

    /** Charges for a row of the series, or else counts it as refused. */
    private boolean admits(Series series, long millis) {
        if (series.fault != null) {
            refuse(series, series.fault);
            return false;
        }
        if (millis < Parameters.EARLIEST.toEpochMilli() || millis > Parameters.LATEST.toEpochMilli()) {
            refuse(series, "the time " + millis + " ms is not in the years 1 to 9999");
            return false;
        }
        charge(BYTES_PER_ROW + (long) series.name.length + series.labels.length);
        return true;
    }

    private void charge(long bytes) {
        rowBytes += bytes;
        if (rowBytes > MAX_ROW_BYTES) {
            throw new HttpError(
                    HTTP_ENTITY_TOO_LARGE,
                    "The samples, each with its labels, are larger than the limit of " + MAX_ROW_BYTES + " bytes");
        }
        memory.reserve(bytes);
    }

    private void refuse(Series series, String reason) {
        if (refused++ == 0) {
            String shown = new String(series.name, UTF_8) + new String(series.labels, UTF_8);
            firstRefusal = reason + ", in " + shown.substring(0, Math.min(shown.length(), MAX_SHOWN_LENGTH));
        }
    }

    /** What was left out, in words. */
    Optional<String> refusal() {
        return Optional.ofNullable(firstRefusal)
                .map(first -> "Refused " + refused + " of the samples, and stored all others. The first: " + first);
    }

    void store(Session session) {
        samples.store(session);
        exemplars.store(session);
        if (!metadata.isEmpty()) {
            Metadata.store(metadata, session);
        }
    }

    @Override
    public void close() {
        samples.close();
        exemplars.close();
    }
}
