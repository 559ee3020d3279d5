package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.ElementBatches;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs an aggregate over each list of a batch: every list is a group, and its elements are that group's rows. */
final class ListAggregation implements Kernel {
    /** An aggregate with the call that it is to answer, whose first argument is an element. */
    record Choice(AggregateFunction function, Signature signature, List<Argument> arguments) {
        /** @param others the arguments after the element, such as a separator */
        static @Nullable Choice of(String name, DataType element, List<Argument> others) {
            List<Argument> arguments = Stream.concat(Stream.of(Argument.of(element)), others.stream())
                    .toList();
            List<AggregateFunction> overloads = Aggregates.all().stream()
                    .filter(each -> Aggregates.namesOf(each).stream().anyMatch(name::equalsIgnoreCase))
                    .toList();
            if (overloads.isEmpty()) {
                List<String> names =
                        Aggregates.all().stream().map(AggregateFunction::name).toList();
                throw new SheafException(
                        ErrorKind.NAME, "Unknown aggregate \"" + name + "\"" + Suggestions.hint(name, names));
            }
            for (AggregateFunction overload : overloads) {
                Signature signature = overload.resolve(arguments);
                if (signature != null) {
                    return new Choice(overload, signature, arguments);
                }
            }
            return null;
        }

        CallSite site() {
            return new CallSite(arguments, signature.result());
        }
    }

    private final Choice choice;
    private final int firstOther;
    private final MemoryReservation memory;
    private final ElementBatches batches;
    private final FlatVector results;
    private int[] groupOfRow = {};
    private int[] groups = {};

    /** @param firstOther where the aggregate's further arguments start among those of the function */
    ListAggregation(Choice choice, int firstOther, MemoryReservation memory) {
        this.choice = choice;
        this.firstOther = firstOther;
        this.memory = memory;
        batches = new ElementBatches(memory);
        results = FlatVector.allocate(choice.signature.result(), Batch.CAPACITY, memory);
    }

    @Override
    public void apply(FlatVector[] arguments, Selection rows, FlatVector result) {
        groupOfRow = memory.grow(groupOfRow, rows.end());
        for (int i = 0; i < rows.count(); i++) {
            groupOfRow[rows.rows()[i]] = i;
        }
        try (MemoryReservation scratch = memory.sibling()) {
            Accumulator states = choice.function.accumulator(choice.site(), scratch);
            states.ensureGroups(rows.count());
            for (batches.open(arguments[0], rows); batches.next(); ) {
                add(arguments, states);
            }
            int[] all = Selection.first(rows.count()).rows();
            results.reset();
            states.writeResults(all, rows.count(), results);
            result.scatter(results, all, rows.rows(), 0, rows.count());
        }
    }

    private void add(FlatVector[] arguments, Accumulator states) {
        groups = memory.grow(groups, Batch.CAPACITY);
        int[] owners = batches.owners();
        for (int i = 0; i < batches.count(); i++) {
            groups[i] = groupOfRow[owners[i]];
        }
        var inputs = new Vector[choice.arguments.size()];
        Arrays.setAll(
                inputs,
                i -> i == 0 ? batches.elements() : DictionaryVector.view(arguments[firstOther + i - 1], owners));
        states.add(groups, inputs, batches.selection());
    }
}
