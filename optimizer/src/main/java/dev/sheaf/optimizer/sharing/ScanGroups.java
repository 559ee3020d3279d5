package dev.sheaf.optimizer.sharing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which scans of a plan become one, and what all its scans then cost.
 *
 * @param groups of two or more readers each; every other scan stays separate
 */
record ScanGroups(List<List<Member>> groups, double cost) {
    static final ScanGroups NONE = new ScanGroups(List.of(), 0);

    record Member(Dependencies.Leaf leaf, ScanShape.Reader reader) {
        Member buffered() {
            return new Member(leaf, new ScanShape.Reader(reader.shape(), true));
        }
    }

    /**
     * The cheaper of a table's two kinds of candidate: one scan for each stage, or one for all of them, which buffers
     * the readers of the later stages. Whoever declines that one may still share with their own stage.
     */
    static ScanGroups cheapest(List<List<Member>> stages) {
        ScanGroups byStage = byStage(stages);
        if (stages.size() == 1) {
            return byStage;
        }
        List<Member> all = acrossStages(stages);
        BitSet joining = ReaderSelection.choose(readers(all));
        var declining = new ArrayList<List<Member>>();
        int position = 0;
        for (List<Member> stage : stages) {
            declining.add(outside(stage, joining.get(position, position + stage.size())));
            position += stage.size();
        }
        ScanGroups single = together(within(all, joining)).plus(byStage(declining));
        return single.cost < byStage.cost ? single : byStage;
    }

    static ScanGroups allTogether(List<List<Member>> stages) {
        return together(acrossStages(stages));
    }

    static ScanGroups apart(List<Member> members) {
        return new ScanGroups(
                List.of(),
                members.stream()
                        .mapToDouble(member -> member.reader().shape().costAlone())
                        .sum());
    }

    private static ScanGroups together(List<Member> members) {
        return members.size() < 2
                ? apart(members)
                : new ScanGroups(List.of(members), ScanShape.costTogether(readers(members)));
    }

    private static List<Member> acrossStages(List<List<Member>> stages) {
        return Stream.concat(
                        stages.getFirst().stream(),
                        stages.stream().skip(1).flatMap(List::stream).map(Member::buffered))
                .toList();
    }

    private static ScanGroups byStage(List<List<Member>> stages) {
        ScanGroups all = NONE;
        for (List<Member> stage : stages) {
            BitSet joining = ReaderSelection.choose(readers(stage));
            all = all.plus(together(within(stage, joining))).plus(byOrder(outside(stage, joining)));
        }
        return all;
    }

    /**
     * Readers that expect to stop early, and would visit the parts in the same order, can stop together. They are chosen
     * as if none stopped: that loses nothing if they do, and reads the table once if the estimates were wrong.
     */
    private static ScanGroups byOrder(List<Member> members) {
        var stoppingByOrder = new LinkedHashMap<Set<ScanShape.Order>, List<Member>>();
        var others = new ArrayList<Member>();
        for (Member member : members) {
            ScanShape.Visit visit = member.reader().shape().visit();
            (visit.share() < 1 ? stoppingByOrder.computeIfAbsent(visit.orders(), _ -> new ArrayList<>()) : others)
                    .add(member);
        }
        ScanGroups all = apart(others);
        for (List<Member> alike : stoppingByOrder.values()) {
            BitSet joining = ReaderSelection.choose(
                    readers(alike).stream().map(ScanShape.Reader::unstopped).toList());
            ScanGroups shared = together(within(alike, joining)).plus(apart(outside(alike, joining)));
            ScanGroups separate = apart(alike);
            all = all.plus(shared.cost < separate.cost ? shared : separate);
        }
        return all;
    }

    private static List<Member> within(List<Member> members, BitSet positions) {
        return positions.stream().mapToObj(members::get).toList();
    }

    private static List<Member> outside(List<Member> members, BitSet positions) {
        return IntStream.range(0, members.size())
                .filter(i -> !positions.get(i))
                .mapToObj(members::get)
                .toList();
    }

    /** What a group saves because its readers stop early together. */
    static double savedByStopping(List<Member> group) {
        List<ScanShape.Reader> readers = readers(group);
        return ScanShape.costTogether(
                        readers.stream().map(ScanShape.Reader::unstopped).toList())
                - ScanShape.costTogether(readers);
    }

    private static List<ScanShape.Reader> readers(List<Member> members) {
        return members.stream().map(Member::reader).toList();
    }

    ScanGroups plus(ScanGroups other) {
        return new ScanGroups(
                Stream.concat(groups.stream(), other.groups.stream()).toList(), cost + other.cost);
    }
}
