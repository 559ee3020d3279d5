package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.sharing.ExactSelection.Option;
import dev.sheaf.optimizer.sharing.ExactSelection.Piece;
import dev.sheaf.optimizer.sharing.ScanGroups.Member;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Groups the scans of one table for a batch that recurs, and so repays a longer search. Where {@link
 * ScanGroups#cheapest} compares two kinds of candidate, here a reader may stay alone, share with its own stage, or
 * take a buffer and share with any earlier one.
 */
final class ExactScanGroups {
    private static final int ALONE = 0;

    /** One chore of one stage's scan, on the parts that exactly these readers need it for. */
    private record Work(int stage, Object chore, BitSet readers) {}

    private final List<Member> members = new ArrayList<>();
    private final List<Integer> stageOf = new ArrayList<>();

    private ExactScanGroups(List<List<Member>> stages) {
        for (int stage = 0; stage < stages.size(); stage++) {
            members.addAll(stages.get(stage));
            stageOf.addAll(Collections.nCopies(stages.get(stage).size(), stage));
        }
    }

    /** The program does not know that readers can stop early together, so the greedy choice may still be cheaper. */
    static ScanGroups cheapest(List<List<Member>> stages) {
        ScanGroups greedy = ScanGroups.cheapest(stages);
        var search = new ExactScanGroups(stages);
        if (search.members.size() < 2) {
            return greedy;
        }
        ScanGroups exact = search.decode(ExactSelection.solve(search.options(), search.encode(greedy)));
        return exact.cost() <= greedy.cost() ? exact : greedy;
    }

    /** A reader's option 0 is to stay alone, and its option {@code 1 + s} to join the scan of stage {@code s}. */
    private List<List<Option>> options() {
        var options = new ArrayList<List<Option>>();
        for (Member member : members) {
            options.add(
                    new ArrayList<>(List.of(new Option(member.reader().shape().costAlone(), Set.of()))));
        }
        for (int stage = 0; stage <= stageOf.getLast(); stage++) {
            Map<Work, Double> work = workOf(stage);
            for (int reader = stageOf.indexOf(stage); reader < members.size(); reader++) {
                var pieces = new LinkedHashSet<Piece>();
                for (Map.Entry<Work, Double> each : work.entrySet()) {
                    if (each.getKey().readers().get(reader)) {
                        pieces.add(new Piece(each.getKey(), each.getValue()));
                    }
                }
                options.get(reader)
                        .add(new Option(joining(reader, stage).reader().overhead(), pieces));
            }
        }
        return options;
    }

    private Map<Work, Double> workOf(int stage) {
        var work = new LinkedHashMap<Work, Double>();
        int parts = members.getFirst().reader().shape().parts().count();
        for (int part = 0; part < parts; part++) {
            var users = new LinkedHashMap<Object, BitSet>();
            for (int reader = stageOf.indexOf(stage); reader < members.size(); reader++) {
                ScanShape shape = members.get(reader).reader().shape();
                for (Object chore :
                        shape.parts().left().get(part) ? shape.chores().keySet() : Set.of()) {
                    users.computeIfAbsent(chore, _ -> new BitSet()).set(reader);
                }
            }
            users.forEach((chore, readers) -> {
                ScanShape any = members.get(readers.nextSetBit(0)).reader().shape();
                work.merge(new Work(stage, chore, readers), any.chores().getOrDefault(chore, 0.0) / parts, Double::sum);
            });
        }
        return work;
    }

    private Member joining(int reader, int stage) {
        return stage < stageOf.get(reader) ? members.get(reader).buffered() : members.get(reader);
    }

    /** A group with a buffered reader is the one scan for all stages. */
    private List<Integer> encode(ScanGroups greedy) {
        var options = new IdentityHashMap<PlanNode, Integer>();
        var stages = new IdentityHashMap<PlanNode, Integer>();
        IntStream.range(0, members.size())
                .forEach(i -> stages.put(members.get(i).leaf().node(), stageOf.get(i)));
        for (List<Member> group : greedy.groups()) {
            for (Member member : group) {
                PlanNode node = member.leaf().node();
                options.put(node, 1 + (member.reader().buffered() ? 0 : stages.getOrDefault(node, 0)));
            }
        }
        return members.stream()
                .map(member -> options.getOrDefault(member.leaf().node(), ALONE))
                .toList();
    }

    private ScanGroups decode(ExactSelection.Choice choice) {
        var groups = new TreeMap<Integer, List<Member>>();
        for (int reader = 0; reader < members.size(); reader++) {
            int option = choice.options().get(reader);
            if (option != ALONE) {
                groups.computeIfAbsent(option, _ -> new ArrayList<>()).add(joining(reader, option - 1));
            }
        }
        List<List<Member>> shared =
                groups.values().stream().filter(group -> group.size() > 1).toList();
        return new ScanGroups(
                shared,
                choice.cost()
                        - shared.stream()
                                .mapToDouble(ScanGroups::savedByStopping)
                                .sum());
    }
}
