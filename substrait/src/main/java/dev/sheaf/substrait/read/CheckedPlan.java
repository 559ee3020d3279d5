package dev.sheaf.substrait.read;

import com.google.protobuf.Message;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.wire.ExtensionSources;
import dev.sheaf.substrait.wire.Messages;
import dev.sheaf.substrait.wire.NewerField;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.AdvancedExtension;
import io.substrait.proto.Expression.FieldReference.OuterReference;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.proto.ReferenceRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import io.substrait.proto.SimpleExtensionDeclaration.ExtensionFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A Substrait plan whose ordinals, anchors and declarations are sound, in every relation, whether or not a root reads it.
 * It depends on no catalog, so it is checked once and read for each execution. Immutable.
 */
public final class CheckedPlan {
    /**
     * @param signature as declared, such as {@code add:i32_i32}
     * @param extension its URN or URI, or empty if the plan gives none
     */
    record FunctionName(String signature, String extension) {
        boolean isSheafs() {
            return extension.equals(Extension.SHEAF.urn());
        }

        String name() {
            return signature.replaceFirst(":[^:]*$", "").toLowerCase(Locale.ROOT);
        }
    }

    private final List<PlanRel> relations;
    private final Map<Integer, FunctionName> functions = new HashMap<>();
    private final Set<Long> anchors = new HashSet<>();
    private final Set<Long> usedAnchors = new LinkedHashSet<>();
    private final List<Set<Integer>> reads = new ArrayList<>();
    private final Set<Integer> shared = new HashSet<>();
    private final List<Integer> results;

    public CheckedPlan(Plan plan) {
        relations = plan.getRelationsList();
        declareFunctions(plan);
        refuseEnhancement(plan.getAdvancedExtensions());
        for (PlanRel relation : relations) {
            reads.add(new LinkedHashSet<>());
            Messages.forEach(relation, this::inspect);
        }
        for (long anchor : usedAnchors) {
            if (!anchors.contains(anchor)) {
                throw PlanErrors.invalid("an outer reference names the unknown rel_anchor " + anchor);
            }
        }
        var acyclic = new HashSet<Integer>();
        for (int ordinal = 0; ordinal < relations.size(); ordinal++) {
            checkCycles(ordinal, new LinkedHashSet<>(), acyclic);
        }
        results = findResults();
    }

    private void declareFunctions(Plan plan) {
        var sources = new ExtensionSources(plan);
        for (var declaration : plan.getExtensionsList()) {
            if (declaration.hasExtensionFunction()) {
                ExtensionFunction function = declaration.getExtensionFunction();
                var name = new FunctionName(function.getName(), sources.of(function));
                FunctionName other = functions.put(function.getFunctionAnchor(), name);
                if (other != null && !other.equals(name)) {
                    throw PlanErrors.invalid("duplicate function anchor " + function.getFunctionAnchor() + ", of "
                            + other.signature() + " and " + name.signature());
                }
            }
        }
    }

    private void inspect(Message message) {
        switch (message) {
            case ReferenceRel reference -> noteReference(reference.getSubtreeOrdinal());
            case RelCommon common -> NewerField.REL_ANCHOR.get(common).ifPresent(this::defineAnchor);
            case OuterReference outer -> NewerField.REL_REFERENCE.get(outer).ifPresent(usedAnchors::add);
            case AdvancedExtension extension -> refuseEnhancement(extension);
            default -> {}
        }
        // A field from a later release may change what a relation means. A hint's cannot.
        for (int number : message.getUnknownFields().asMap().keySet()) {
            String type = message.getDescriptorForType().getFullName();
            if (NewerField.numbered(message, number).isEmpty() && !type.contains(".Hint")) {
                throw PlanErrors.unsupported("field " + number + " of "
                        + message.getDescriptorForType().getName());
            }
        }
    }

    private void noteReference(int ordinal) {
        if (ordinal < 0 || ordinal >= relations.size()) {
            throw PlanErrors.invalid("dangling subtree_ordinal " + ordinal + " in relation " + (reads.size() - 1)
                    + ": the plan's ordinals are 0 to " + (relations.size() - 1));
        }
        reads.getLast().add(ordinal);
        shared.add(ordinal);
    }

    private void defineAnchor(long anchor) {
        if (anchor == 0) {
            throw PlanErrors.invalid("rel_anchor 0: an anchor is at least 1");
        }
        if (!anchors.add(anchor)) {
            throw PlanErrors.invalid("duplicate rel_anchor " + anchor);
        }
    }

    private static void refuseEnhancement(AdvancedExtension extension) {
        if (extension.hasEnhancement()) {
            throw PlanErrors.unsupported(
                    "enhancement " + extension.getEnhancement().getTypeUrl());
        }
    }

    private void checkCycles(int ordinal, SequencedSet<Integer> path, Set<Integer> acyclic) {
        if (acyclic.contains(ordinal)) {
            return;
        }
        if (!path.add(ordinal)) {
            String cycle = path.stream()
                    .dropWhile(step -> step != ordinal)
                    .map(step -> step + " reads ")
                    .collect(Collectors.joining());
            throw PlanErrors.invalid("cyclic subtree_ordinal " + ordinal + ": relation " + cycle + ordinal);
        }
        reads.get(ordinal).forEach(next -> checkCycles(next, path, acyclic));
        path.removeLast();
        acyclic.add(ordinal);
    }

    /** Some older producers write a query as a bare relation. */
    private List<Integer> findResults() {
        boolean hasRoot = relations.stream().anyMatch(PlanRel::hasRoot);
        List<Integer> found = IntStream.range(0, relations.size())
                .filter(ordinal -> hasRoot ? relations.get(ordinal).hasRoot() : !shared.contains(ordinal))
                .boxed()
                .toList();
        if (found.isEmpty()) {
            throw PlanErrors.invalid("it has no relations");
        }
        return found;
    }

    /** The ordinals of the queries, in order. */
    public List<Integer> results() {
        return results;
    }

    PlanRel entry(int ordinal) {
        return relations.get(ordinal);
    }

    Rel relation(int ordinal) {
        PlanRel entry = entry(ordinal);
        return entry.hasRoot() ? entry.getRoot().getInput() : entry.getRel();
    }

    boolean isShared(int ordinal) {
        return shared.contains(ordinal);
    }

    /** Another's extension may give any meaning to a name that Sheaf knows, so its functions are refused. */
    FunctionName function(int anchor) {
        FunctionName function = functions.get(anchor);
        if (function == null) {
            throw PlanErrors.invalid("a call names the unknown function anchor " + Integer.toUnsignedString(anchor));
        }
        if (!function.extension().isEmpty() && !function.isSheafs() && !Extension.isStandard(function.extension())) {
            throw PlanErrors.unsupported(
                    "function " + function.signature() + " of the extension " + function.extension());
        }
        return function;
    }
}
