package dev.sheaf.exec.function.sketch;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import com.datadoghq.sketch.ddsketch.mapping.CubicallyInterpolatedMapping;
import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.store.PaginatedStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * DDSketch: an answer is within 1% of the true quantile's value. Its bins are paged, not collapsed, so an outlier costs
 * one page and no accuracy. The outermost bin on each side stands for infinity.
 */
final class RelativeSketch extends QuantileSketch {
    private static final IndexMapping BINS = new CubicallyInterpolatedMapping(0.01);
    private static final double LARGEST = BINS.maxIndexableValue();
    private static final int FIRST_BIN = BINS.index(BINS.minIndexableValue());
    private static final int LAST_BIN = BINS.index(LARGEST);

    private final DDSketch sketch =
            new DDSketch(BINS, () -> new BoundedBins(new PaginatedStore(), FIRST_BIN, LAST_BIN));

    @Override
    public void add(double value) {
        if (!Double.isNaN(value)) {
            sketch.accept(Math.clamp(value, -LARGEST, LARGEST));
        }
    }

    @Override
    public boolean isEmpty() {
        return sketch.isEmpty();
    }

    /** The library takes the place {@code floor(f * (count - 1))}, so it is asked for the middle of the wanted one. */
    @Override
    public double quantile(double fraction) {
        double count = sketch.getCount();
        double rank = BigDecimal.valueOf(fraction)
                .multiply(BigDecimal.valueOf(count))
                .setScale(0, RoundingMode.CEILING)
                .doubleValue();
        double value = sketch.getValueAtQuantile(count > 1 ? Math.clamp((rank - 0.5) / (count - 1), 0, 1) : 0);
        return Math.abs(value) >= BINS.value(LAST_BIN) ? Math.copySign(Double.POSITIVE_INFINITY, value) : value;
    }

    @Override
    Kind kind() {
        return Kind.DDSKETCH;
    }

    @Override
    byte[] body() {
        var output = GrowingByteArrayOutput.withDefaultInitialCapacity();
        try {
            sketch.encode(output, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return output.trimmedCopy();
    }

    @Override
    void mergeBody(byte[] body) throws IOException {
        sketch.decodeAndMergeWith(ByteArrayInput.wrap(body));
    }
}
