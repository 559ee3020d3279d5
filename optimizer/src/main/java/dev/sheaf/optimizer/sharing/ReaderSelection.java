package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which readers join a candidate scan, so that the scan and those who stay separate cost least together.
 *
 * <p>A reader that joins saves its own scan, less its overhead, and obliges the shared scan to do its chores. A piece
 * of work, one chore on the parts that the same readers need, is paid once if any of them joins. This is the selection
 * problem, which a minimum cut solves exactly: let each reader pay its saving toward its pieces, as a maximum flow. The
 * readers with savings left over, and those that they could relieve, are the ones that join.
 */
final class ReaderSelection {
    private static final double NEGLIGIBLE = 1e-3;

    private final double[] savingsLeft;
    private final List<List<Piece>> piecesOfReader = new ArrayList<>();

    private static final class Piece {
        final Map<Integer, Double> paidBy = new LinkedHashMap<>();
        double unpaid;

        Piece(double cost) {
            unpaid = cost;
        }
    }

    /** Parts of the table, and the readers that need some chore in exactly those. */
    private record Overlap(BitSet parts, BitSet readers) {}

    /** How the search reached a reader: {@code payer} can take over what that reader pays toward {@code piece}. */
    private record Relief(int payer, Piece piece) {}

    private ReaderSelection(List<ScanShape.Reader> readers) {
        savingsLeft = readers.stream()
                .mapToDouble(reader -> reader.shape().costAlone() - reader.overhead())
                .toArray();
        readers.forEach(_ -> piecesOfReader.add(new ArrayList<>()));
        var usersOfChore = new LinkedHashMap<Object, BitSet>();
        for (int reader = 0; reader < readers.size(); reader++) {
            for (Object chore : savingsLeft[reader] > 0
                    ? readers.get(reader).shape().chores().keySet()
                    : Set.of()) {
                usersOfChore.computeIfAbsent(chore, _ -> new BitSet()).set(reader);
            }
        }
        usersOfChore.forEach((chore, users) -> addPieces(chore, users, readers));
    }

    /** The positions of the readers that should share. */
    static BitSet choose(List<ScanShape.Reader> readers) {
        return readers.size() < 2 ? new BitSet() : new ReaderSelection(readers).solve();
    }

    private void addPieces(Object chore, BitSet users, List<ScanShape.Reader> readers) {
        var usersByParts = new LinkedHashMap<BitSet, BitSet>();
        users.stream()
                .forEach(user -> usersByParts
                        .computeIfAbsent(readers.get(user).shape().parts().left(), _ -> new BitSet())
                        .set(user));
        ScanShape any = readers.get(users.nextSetBit(0)).shape();
        var everywhere = new BitSet();
        everywhere.set(0, any.parts().count());
        List<Overlap> overlaps = List.of(new Overlap(everywhere, new BitSet()));
        for (Map.Entry<BitSet, BitSet> group : usersByParts.entrySet()) {
            overlaps = refine(overlaps, group.getKey(), group.getValue());
        }
        for (Overlap overlap : overlaps) {
            var piece = new Piece(
                    any.chores().getOrDefault(chore, 0.0) * any.parts().shareOf(overlap.parts()));
            overlap.readers().stream()
                    .forEach(reader -> piecesOfReader.get(reader).add(piece));
        }
    }

    private static List<Overlap> refine(List<Overlap> overlaps, BitSet parts, BitSet readers) {
        var refined = new ArrayList<Overlap>();
        for (Overlap overlap : overlaps) {
            var inside = new Overlap(
                    (BitSet) overlap.parts().clone(), (BitSet) overlap.readers().clone());
            inside.parts().and(parts);
            inside.readers().or(readers);
            overlap.parts().andNot(parts);
            Stream.of(inside, overlap).filter(each -> !each.parts().isEmpty()).forEach(refined::add);
        }
        return refined;
    }

    private BitSet solve() {
        for (int reader = 0; reader < savingsLeft.length; reader++) {
            for (Piece piece : piecesOfReader.get(reader)) {
                pay(reader, piece, Map.of());
            }
        }
        BitSet reached;
        do {
            reached = searchAndPay();
        } while (reached == null);
        return reached;
    }

    /** Pays toward one unpaid piece and returns null, or returns the readers from which none can be reached. */
    private @Nullable BitSet searchAndPay() {
        var reached = new BitSet();
        IntStream.range(0, savingsLeft.length)
                .filter(reader -> savingsLeft[reader] > NEGLIGIBLE)
                .forEach(reached::set);
        var pending = new ArrayDeque<>(reached.stream().boxed().toList());
        var reliefs = new HashMap<Integer, Relief>();
        var seen = new HashSet<Piece>();
        while (!pending.isEmpty()) {
            Checkpoint.tick();
            int reader = pending.remove();
            for (Piece piece : piecesOfReader.get(reader)) {
                if (piece.unpaid > NEGLIGIBLE) {
                    pay(reader, piece, reliefs);
                    return null;
                }
                if (seen.add(piece)) {
                    piece.paidBy.forEach((other, paid) -> {
                        if (paid > NEGLIGIBLE && !reached.get(other)) {
                            reached.set(other);
                            reliefs.put(other, new Relief(reader, piece));
                            pending.add(other);
                        }
                    });
                }
            }
        }
        return reached;
    }

    /** Moves as much as the chain of reliefs that leads to {@code reader} allows toward {@code piece}. */
    private void pay(int reader, Piece piece, Map<Integer, Relief> reliefs) {
        double amount = piece.unpaid;
        int origin = reader;
        for (Relief relief; (relief = reliefs.get(origin)) != null; origin = relief.payer()) {
            amount = Math.min(amount, relief.piece().paidBy.getOrDefault(origin, 0.0));
        }
        amount = Math.min(amount, savingsLeft[origin]);
        if (amount <= 0) {
            return;
        }
        savingsLeft[origin] -= amount;
        piece.unpaid -= amount;
        piece.paidBy.merge(reader, amount, Double::sum);
        int relieved = reader;
        for (Relief relief; (relief = reliefs.get(relieved)) != null; relieved = relief.payer()) {
            relief.piece().paidBy.merge(relieved, -amount, Double::sum);
            relief.piece().paidBy.merge(relief.payer(), amount, Double::sum);
        }
    }
}
