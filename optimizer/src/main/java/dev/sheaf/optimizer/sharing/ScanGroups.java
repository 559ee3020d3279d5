package dev.sheaf.optimizer.sharing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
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
            int first = position;
            declining.add(IntStream.range(0, stage.size())
                    .filter(i -> !joining.get(first + i))
                    .mapToObj(stage::get)
                    .toList());
            position += stage.size();
        }
        ScanGroups single =
                together(joining.stream().mapToObj(all::get).toList()).plus(byStage(declining));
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
            List<Member> separate = IntStream.range(0, stage.size())
                    .filter(i -> !joining.get(i))
                    .mapToObj(stage::get)
                    .toList();
            all = all.plus(together(joining.stream().mapToObj(stage::get).toList()))
                    .plus(apart(separate));
        }
        return all;
    }

    private static List<ScanShape.Reader> readers(List<Member> members) {
        return members.stream().map(Member::reader).toList();
    }

    ScanGroups plus(ScanGroups other) {
        return new ScanGroups(
                Stream.concat(groups.stream(), other.groups.stream()).toList(), cost + other.cost);
    }
}
