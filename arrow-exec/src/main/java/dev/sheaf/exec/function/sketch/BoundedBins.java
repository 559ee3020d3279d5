package dev.sheaf.exec.function.sketch;

import com.datadoghq.sketch.ddsketch.encoding.Flag;
import com.datadoghq.sketch.ddsketch.encoding.Output;
import com.datadoghq.sketch.ddsketch.store.Bin;
import com.datadoghq.sketch.ddsketch.store.BinAcceptor;
import com.datadoghq.sketch.ddsketch.store.Store;
import java.io.IOException;
import java.util.Iterator;

/** A DDSketch's bins, which refuse an index outside their range: in a damaged sketch, one could ask for gigabytes. */
record BoundedBins(Store bins, int first, int last) implements Store {
    @Override
    public void add(int index, double count) {
        // Whole pages are written out, so empty bins may lie beyond the range.
        if (count == 0) {
            return;
        }
        if (index < first || index > last || !(count > 0 && Double.isFinite(count))) {
            throw new IllegalArgumentException("No sketch has " + count + " values in bin " + index);
        }
        bins.add(index, count);
    }

    @Override
    public Store copy() {
        return new BoundedBins(bins.copy(), first, last);
    }

    @Override
    public void clear() {
        bins.clear();
    }

    @Override
    public boolean isEmpty() {
        return bins.isEmpty();
    }

    @Override
    public double getTotalCount() {
        return bins.getTotalCount();
    }

    @Override
    public void forEach(BinAcceptor acceptor) {
        bins.forEach(acceptor);
    }

    @Override
    public Iterator<Bin> getAscendingIterator() {
        return bins.getAscendingIterator();
    }

    @Override
    public Iterator<Bin> getDescendingIterator() {
        return bins.getDescendingIterator();
    }

    @Override
    public void encode(Output output, Flag.Type sign) throws IOException {
        bins.encode(output, sign);
    }
}
