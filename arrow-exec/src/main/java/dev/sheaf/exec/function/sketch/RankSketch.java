package dev.sheaf.exec.function.sketch;

import java.lang.foreign.MemorySegment;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.quantilescommon.QuantileSearchCriteria;

/** KLL with k = 200: an answer is one of the values, and its rank is within 1.33% in 99 cases of 100. */
final class RankSketch extends QuantileSketch {
    private final KllDoublesSketch sketch = KllDoublesSketch.newHeapInstance();

    @Override
    public void add(double value) {
        sketch.update(value);
    }

    @Override
    public boolean isEmpty() {
        return sketch.isEmpty();
    }

    @Override
    public double quantile(double fraction) {
        return sketch.getQuantile(fraction, QuantileSearchCriteria.INCLUSIVE);
    }

    @Override
    Kind kind() {
        return Kind.KLL;
    }

    @Override
    byte[] body() {
        return sketch.toByteArray();
    }

    @Override
    void mergeBody(byte[] body) {
        sketch.merge(KllDoublesSketch.heapify(MemorySegment.ofArray(body)));
    }
}
