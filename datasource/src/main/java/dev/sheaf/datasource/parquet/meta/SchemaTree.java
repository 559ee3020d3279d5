package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * Reads one top-level column of a schema as lists, structs and maps, by the format's rules for the layouts that writers
 * have used. These three are all {@code INTEGER[]}:
 *
 * <pre>
 * optional group a (LIST) { repeated group list { optional int32 element } }
 * optional group a (LIST) { repeated int32 array }
 * repeated int32 a
 * </pre>
 *
 * <p>A column below the top level is named by its path, for errors to show.
 */
final class SchemaTree {
    /** {@code ordinal} is that of the node's first leaf. */
    private record Node(SchemaElement element, Nesting nesting, int ordinal, List<Node> children) {
        String name() {
            return element.getName();
        }

        boolean isRepeated() {
            return element.getRepetition_type() == FieldRepetitionType.REPEATED;
        }
    }

    private final Iterator<SchemaElement> elements;
    private final Map<FileColumn, Integer> fieldIds;
    private int nextOrdinal;

    private SchemaTree(List<SchemaElement> elements, int firstOrdinal, Map<FileColumn, Integer> fieldIds) {
        this.fieldIds = fieldIds;
        this.elements = elements.iterator();
        this.nextOrdinal = firstOrdinal;
    }

    /**
     * @param elements the column's whole subtree in depth-first order
     * @param fieldIds gets the ids that the writer gave to the column and to the fields of its structs
     */
    static FileColumn describe(List<SchemaElement> elements, int firstOrdinal, Map<FileColumn, Integer> fieldIds) {
        var tree = new SchemaTree(elements, firstOrdinal, fieldIds);
        String name = elements.getFirst().getName();
        try {
            return tree.column(tree.read(Nesting.REQUIRED, 0), name, Nesting.REQUIRED);
        } catch (SheafException impossibleType) {
            return tree.identify(
                    new FileColumn.Unsupported(name, "has no SQL type: " + impossibleType.getMessage()),
                    elements.getFirst());
        }
    }

    static boolean isLeaf(SchemaElement element) {
        return element.getNum_children() == 0 && element.isSetType();
    }

    private Node read(Nesting parent, int depth) {
        // A list or a map takes two levels here, and one in SQL.
        if (depth > 2 * DataType.MAX_DEPTH) {
            throw new SheafException(ErrorKind.RESOURCE, "it is nested more than " + DataType.MAX_DEPTH + " deep");
        }
        SchemaElement element = elements.next();
        var node = new Node(element, parent.below(element, depth == 0), nextOrdinal, new ArrayList<>());
        nextOrdinal += isLeaf(element) ? 1 : 0;
        for (int i = 0; i < element.getNum_children(); i++) {
            node.children().add(read(node.nesting(), depth + 1));
        }
        return node;
    }

    /** A repeated node that no list or map encloses is a list itself, and is NULL only where its parent is. */
    private FileColumn column(Node node, String path, Nesting parent) {
        return identify(node.isRepeated() ? list(path, parent, value(node, path)) : value(node, path), node.element());
    }

    private FileColumn identify(FileColumn column, SchemaElement element) {
        if (element.isSetField_id()) {
            fieldIds.put(column, element.getField_id());
        }
        return column;
    }

    /** The node as one value, whether or not it repeats. */
    private FileColumn value(Node node, String path) {
        if (isLeaf(node.element())) {
            return TypeMapping.describe(node.element(), path, node.ordinal(), node.nesting());
        }
        if (node.element().isSetLogicalType() && node.element().getLogicalType().isSetVARIANT()) {
            return new NestedColumn(
                    path, DataType.JSON, node.nesting(), struct(node, path).children());
        }
        if (node.children().size() != 1 || !node.children().getFirst().isRepeated()) {
            return struct(node, path);
        }
        Node repeated = node.children().getFirst();
        int width = repeated.children().size();
        if (isMap(node.element()) && width == 2) {
            NestedColumn entry = struct(repeated, path);
            DataType type = DataType.map(entry.type().child(0), entry.type().child(1));
            return new NestedColumn(path, type, node.nesting(), List.of(entry));
        }
        // A map without values is the list of its keys.
        if (isList(node.element()) || (isMap(node.element()) && width == 1)) {
            return list(path, node.nesting(), element(node, repeated, path));
        }
        return struct(node, path);
    }

    /** The repeated node is a mere wrapper of the element, except in the two-level layouts of old writers. */
    private FileColumn element(Node list, Node repeated, String path) {
        boolean isWrapper = repeated.children().size() == 1
                && !repeated.children().getFirst().isRepeated()
                && !repeated.name().equals("array")
                && !repeated.name().equals(list.name() + "_tuple");
        return value(isWrapper ? repeated.children().getFirst() : repeated, path);
    }

    private static NestedColumn list(String path, Nesting nesting, FileColumn element) {
        return new NestedColumn(path, DataType.list(element.type()), nesting, List.of(element));
    }

    private NestedColumn struct(Node node, String path) {
        var children = new ArrayList<FileColumn>();
        var fields = new ArrayList<Field>();
        for (Node child : node.children()) {
            children.add(column(child, path + "." + child.name(), node.nesting()));
            fields.add(new Field(child.name(), children.getLast().type()));
        }
        return new NestedColumn(path, DataType.struct(fields), node.nesting(), List.copyOf(children));
    }

    private static boolean isList(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.LIST
                || (group.isSetLogicalType() && group.getLogicalType().isSetLIST());
    }

    /** Some writers put the annotation that belongs on the entries on the map. */
    private static boolean isMap(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.MAP
                || group.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (group.isSetLogicalType() && group.getLogicalType().isSetMAP());
    }
}
