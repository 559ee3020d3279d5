package dev.sheaf.substrait.write;

import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.SubtreeHints;
import io.substrait.proto.PlanRel;
import io.substrait.proto.ReferenceRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelRoot;
import io.substrait.proto.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one plan, whose tables come from a {@link NamingCatalog}. The subtrees that are read come first, each after
 * those that it reads, and then the roots.
 */
public final class PlanWriter {
    /** The first release of the format that has lateral joins. */
    private static final int MINOR_VERSION = 96;

    /** @param reach the rows outside the subtree that it reads */
    private record Written(int ordinal, Scopes.Reach reach) {}

    private final Plan plan;
    private final Scopes scopes;
    private final Declarations declarations;
    private final RelationWriter relations;
    private final Map<Integer, Written> written = new HashMap<>();
    private final List<PlanRel> subtrees = new ArrayList<>();

    private PlanWriter(Plan plan, Calls calls, boolean stepsOut) {
        this.declarations = new Declarations(calls);
        this.plan = plan;
        this.scopes = new Scopes(stepsOut);
        this.relations = new RelationWriter(scopes, declarations, this::reference);
    }

    /** With {@code stepsOut} the plan is for older consumers: outer references count steps, and name no anchor. */
    public static io.substrait.proto.Plan write(Plan plan, Calls calls, boolean stepsOut) {
        return new PlanWriter(plan, calls, stepsOut).write();
    }

    private io.substrait.proto.Plan write() {
        List<PlanRel> roots = plan.roots().stream().map(this::root).toList();
        return declarations
                .plan()
                .setVersion(Version.newBuilder().setMinorNumber(MINOR_VERSION).setProducer("sheaf"))
                .addAllRelations(subtrees)
                .addAllRelations(roots)
                .build();
    }

    private PlanRel root(Plan.Root root) {
        return PlanRel.newBuilder()
                .setRoot(RelRoot.newBuilder()
                        .setInput(relations.write(root.node()))
                        .addAllNames(ProtoTypes.names(root.fields())))
                .build();
    }

    /** A subtree is written when its first reader is, because only there are the rows around it known. */
    private Rel reference(int ordinal) {
        Plan.Subtree subtree = plan.subtrees().get(ordinal);
        Written known = written.get(ordinal);
        if (known == null) {
            scopes.enterSubtree();
            Rel rel = Input.annotate(
                    relations.write(subtree.node()),
                    common -> common.setHint(SubtreeHints.write(subtree.name(), subtree.materialization())));
            known = new Written(subtrees.size(), scopes.leaveSubtree());
            written.put(ordinal, known);
            subtrees.add(PlanRel.newBuilder().setRel(rel).build());
        } else {
            scopes.readAgain(subtree.name(), known.reach());
        }
        return Rel.newBuilder()
                .setReference(ReferenceRel.newBuilder().setSubtreeOrdinal(known.ordinal()))
                .build();
    }
}
