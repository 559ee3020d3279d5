package dev.sheaf.substrait;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.substrait.extension.DefaultExtensionCatalog;
import io.substrait.extension.SimpleExtension;
import io.substrait.plan.ProtoPlanConverter;
import io.substrait.proto.Expression.Subquery;
import io.substrait.proto.Plan;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.List;

/** The Substrait project's Java library, as a consumer that has been given Sheaf's extension. */
final class SubstraitJava {
    private static final SimpleExtension.ExtensionCollection EXTENSIONS =
            DefaultExtensionCatalog.DEFAULT_COLLECTION.merge(SimpleExtension.load(List.of(ExtensionFileTest.RESOURCE)));

    private SubstraitJava() {}

    /** Throws unless it accepts the plan. */
    static void read(byte[] bytes) throws InvalidProtocolBufferException {
        Plan plan = Plan.parseFrom(bytes);
        Plan.Builder roots = plan.toBuilder().clearRelations();
        plan.getRelationsList().stream()
                .filter(relation -> relation.hasRoot())
                .forEach(root -> roots.addRelationsBuilder().mergeFrom(withinReach(root, plan)));
        new ProtoPlanConverter(EXTENSIONS).from(roots.build());
    }

    /**
     * The library lacks two parts of the standard. So that it checks all that is in them, a reference becomes a copy of
     * its subtree, without the subtree's hint, and a set comparison becomes an IN.
     */
    private static Message withinReach(Message message, Plan plan) {
        if (message instanceof RelCommon common) {
            return common.toBuilder().clearHint().build();
        }
        if (message instanceof Subquery subquery && subquery.hasSetComparison()) {
            Subquery.Builder in = Subquery.newBuilder();
            in.getInPredicateBuilder()
                    .addNeedles(subquery.getSetComparison().getLeft())
                    .setHaystack(subquery.getSetComparison().getRight());
            return withinReach(in.build(), plan);
        }
        if (message instanceof Rel rel && rel.hasReference()) {
            return withinReach(
                    plan.getRelations(rel.getReference().getSubtreeOrdinal()).getRel(), plan);
        }
        Message.Builder copy = message.toBuilder();
        message.getAllFields().forEach((field, value) -> {
            if (value instanceof Message child) {
                copy.setField(field, withinReach(child, plan));
            } else if (value instanceof List<?> children) {
                copy.setField(
                        field,
                        children.stream()
                                .map(each -> each instanceof Message child ? withinReach(child, plan) : each)
                                .toList());
            }
        });
        return copy.build();
    }
}
