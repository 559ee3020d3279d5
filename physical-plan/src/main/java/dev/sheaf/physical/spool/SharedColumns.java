package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields and expressions that a spool's readers use, each computed at most once a batch, and only if asked for. */
final class SharedColumns {
    private final Vector[] fields;
    private final Slot[] slotOfField;
    private final Slot[][] outputsOfReader;
    private final Map<BoundExpr, Slot> expressions = new LinkedHashMap<>();
    private final MemoryReservation memory;
    private final byte[] marks = new byte[Batch.CAPACITY];
    private @Nullable LazyBatch batch;
    private long batchNumber;

    /** A field, or an expression over the fields {@code inputs}. */
    private static final class Slot {
        final int[] inputs;
        final @Nullable Evaluator expression;
        final Set<FilterTree.Node> users = new LinkedHashSet<>();
        boolean usedByCondition;

        @Nullable
        Demand demand;

        @Nullable
        Vector value;

        @Nullable
        RuntimeException failure;

        /** Where a field's value is valid. */
        @Nullable
        Selection rows;

        long valueOfBatch = -1;

        Slot(int[] inputs, @Nullable Evaluator expression) {
            this.inputs = inputs;
            this.expression = expression;
        }
    }

    SharedColumns(List<ScanReader> readers, FilterTree tree, MemoryReservation memory) {
        this.memory = memory;
        int width = readers.stream()
                .mapToInt(reader -> reader.fields().length())
                .max()
                .orElse(0);
        fields = new Vector[width];
        slotOfField = new Slot[width];
        Arrays.setAll(slotOfField, field -> new Slot(new int[] {field}, null));
        for (FilterTree.Node node : tree.nodes()) {
            for (Condition condition : node.conditions) {
                for (int field : condition.fields) {
                    slotOfField[field].users.add(node);
                    slotOfField[field].usedByCondition = true;
                }
            }
        }
        outputsOfReader = new Slot[readers.size()][];
        Arrays.setAll(
                outputsOfReader,
                reader -> readers.get(reader).outputs().stream()
                        .map(output -> use(output, tree.nodeOf(reader)))
                        .toArray(Slot[]::new));
        settleDemands();
    }

    private Slot use(BoundExpr output, FilterTree.Node user) {
        Slot slot = output instanceof BoundExpr.Input input
                ? slotOfField[input.index()]
                : expressions.computeIfAbsent(
                        output, _ -> new Slot(output.inputs().stream().toArray(), Evaluator.compile(output, memory)));
        slot.users.add(user);
        Arrays.stream(slot.inputs).forEach(field -> slotOfField[field].users.add(user));
        return slot;
    }

    private void settleDemands() {
        var demands = new HashMap<List<FilterTree.Node>, Demand>();
        Stream.concat(Arrays.stream(slotOfField), expressions.values().stream())
                .filter(slot -> !slot.users.isEmpty())
                .forEach(slot -> slot.demand = demands.computeIfAbsent(
                        slot.usedByCondition ? List.of(Demand.commonAncestor(slot.users)) : Demand.topmost(slot.users),
                        Demand::new));
    }

    void startBatch(LazyBatch next) {
        batch = next;
        batchNumber++;
    }

    /** The table's columns by field, with at least {@code needed} filled in. */
    Vector[] fields(int[] needed) {
        for (int field : needed) {
            fields[field] = decoded(slotOfField[field]);
        }
        return fields;
    }

    /** Call when all conditions have run. */
    Vector[] outputs(int reader) {
        Slot[] slots = outputsOfReader[reader];
        var outputs = new Vector[slots.length];
        for (int i = 0; i < outputs.length; i++) {
            outputs[i] = slots[i].expression == null ? decoded(slots[i]) : evaluated(slots[i], slots[i].expression);
        }
        return outputs;
    }

    /** A column that failed to decode fails every reader that needs it, and no other. */
    private Vector decoded(Slot slot) {
        if (slot.failure != null) {
            throw slot.failure;
        }
        if (slot.valueOfBatch != batchNumber) {
            Demand demand = Objects.requireNonNull(slot.demand);
            slot.rows = demand.rows(batchNumber, demand.cover(), marks);
            try {
                slot.value = Objects.requireNonNull(batch).decode(slot.inputs[0], slot.rows);
            } catch (RuntimeException e) {
                slot.failure = e;
                throw e;
            }
            slot.valueOfBatch = batchNumber;
        }
        return Objects.requireNonNull(slot.value);
    }

    private Vector evaluated(Slot slot, Evaluator expression) {
        if (slot.failure != null) {
            throw slot.failure;
        }
        if (slot.valueOfBatch != batchNumber) {
            Vector[] inputs = fields(slot.inputs);
            Selection rows = Objects.requireNonNull(slot.demand).rows(batchNumber, decodedAlike(slot.inputs), marks);
            try {
                slot.value = expression.evaluate(inputs, rows);
            } catch (RuntimeException e) {
                slot.failure = e;
                throw e;
            }
            slot.valueOfBatch = batchNumber;
        }
        return Objects.requireNonNull(slot.value);
    }

    /** The rows at which all these fields have been decoded, if they are the same. */
    private @Nullable Selection decodedAlike(int[] inputs) {
        Selection rows = inputs.length == 0 ? null : slotOfField[inputs[0]].rows;
        for (int field : inputs) {
            if (!Objects.equals(rows, slotOfField[field].rows)) {
                return null;
            }
        }
        return rows;
    }
}
