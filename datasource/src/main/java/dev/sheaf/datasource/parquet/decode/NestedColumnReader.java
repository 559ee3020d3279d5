package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.Nesting;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.MapKeys;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Assembles a list, a struct or a map from the levels of its leaves, under the contract of {@link ColumnReader}.
 *
 * <p>The first leaf below a node tells its shape. For an optional list of optional integers, the (repetition,
 * definition) pairs (0,3) (1,2) (0,1) (0,0) are the rows {@code [v, NULL]}, {@code []} and NULL. Where a node is NULL
 * or empty, each leaf below it has exactly one entry.
 */
public final class NestedColumnReader implements ColumnSource {
    /** A column of the tree. Its leaves are the cursors from {@code firstLeaf} up to {@code endLeaf}. */
    private record Node(
            Nesting nesting,
            FlatVector target,
            @Nullable MapKeys keys,
            List<Node> children,
            int firstLeaf,
            int endLeaf,
            @Nullable Scalar constant) {}

    /** Reading every row of a stretch beats picking them, unless fewer than one in this many is wanted. */
    private static final int SPARSE = 4;

    private final NestedColumn column;
    private final List<LeafCursor> leaves = new ArrayList<>();
    private final Node root;
    private final MemoryReservation memory;
    private final FlatVector result;
    private @Nullable StoredFile file;
    private @Nullable SheafException failure;
    private long nextRow;

    /** Every leaf of {@code column} must be readable. */
    public NestedColumnReader(NestedColumn column, DecodeSpace workspace) {
        this.column = column;
        memory = workspace.memory.child();
        result = FlatVector.allocate(column.type(), Batch.CAPACITY, memory);
        root = node(column, result, workspace);
    }

    private Node node(FileColumn part, FlatVector target, DecodeSpace workspace) {
        int firstLeaf = leaves.size();
        if (part instanceof FileColumn.Constant constant) {
            return new Node(Nesting.REQUIRED, target, null, List.of(), firstLeaf, firstLeaf, constant.value());
        }
        if (!(part instanceof NestedColumn nested)) {
            var leaf = (LeafColumn) part;
            leaves.add(new LeafCursor(leaf, target, workspace));
            return new Node(leaf.nesting(), target, null, List.of(), firstLeaf, leaves.size(), null);
        }
        var children = new ArrayList<Node>();
        for (FileColumn child : nested.children()) {
            FlatVector values = target instanceof ListVector lists
                    ? lists.elements()
                    : ((StructVector) target).field(children.size());
            children.add(node(child, values, workspace));
        }
        MapKeys keys = nested.type().kind() == TypeKind.MAP ? new MapKeys(nested.type(), memory) : null;
        return new Node(nested.nesting(), target, keys, children, firstLeaf, leaves.size(), null);
    }

    public void open(FileInput input, Footer footer, int rowGroup) {
        file = input.file();
        failure = null;
        nextRow = 0;
        leaves.forEach(leaf -> leaf.open(input, footer, rowGroup));
    }

    @Override
    public Vector read(long firstRow, Selection rows) {
        if (failure != null) {
            throw failure;
        }
        result.reset();
        try {
            if (isPlainList() && !rows.isEmpty() && rows.count() * SPARSE >= rows.end() - rows.rows()[0]) {
                readStretch(firstRow, rows.rows()[0], rows.end());
                return result;
            }
            for (int i = 0; i < rows.count(); i++) {
                readRow(firstRow, rows.rows()[i]);
            }
            leaves.forEach(LeafCursor::flush);
            return result;
        } catch (PageException e) {
            failure =
                    Objects.requireNonNull(file).error(e.kind(), "column '" + column.name() + "' " + e.getMessage(), e);
        } catch (SheafException e) {
            failure = e;
        }
        throw failure;
    }

    private boolean isPlainList() {
        return result instanceof ListVector && root.children.getFirst().children.isEmpty();
    }

    private void readStretch(long firstRow, int from, int to) {
        leaves.getFirst().skipRows(firstRow + from - nextRow);
        nextRow = firstRow + to;
        leaves.getFirst().readLists(root.nesting.definition(), (ListVector) result, from, to);
    }

    private void readRow(long firstRow, int position) {
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            leaves.get(leaf).skipRows(firstRow + position - nextRow);
        }
        nextRow = firstRow + position + 1;
        read(root, position);
    }

    private void read(Node node, int position) {
        if (node.constant != null) {
            node.target.set(position, node.constant);
        } else if (node.children.isEmpty()) {
            leaves.get(node.firstLeaf).copyTo(position);
        } else if (skipIfBelow(node, node.nesting.definition())) {
            node.target.setNull(position);
        } else if (node.target instanceof ListVector lists) {
            lists.allocate(position, 0);
            if (!skipIfBelow(node, node.nesting.definition() + 1)) {
                readElements(node, lists, position);
            }
        } else {
            for (int field = 0; field < node.children.size(); field++) {
                read(node.children.get(field), position);
            }
        }
    }

    private void readElements(Node node, ListVector lists, int position) {
        Node element = node.children.getFirst();
        LeafCursor first = leaves.get(node.firstLeaf);
        int repetition = node.nesting.repetition() + 1;
        do {
            if (element.children.isEmpty()) {
                int count = first.runLength(repetition);
                first.copyTo(lists.extend(position, count), count);
            } else {
                read(element, lists.extend(position, 1));
            }
        } while (first.repetition() == repetition);
        if (node.keys != null && lists.lengths()[position] > 1) {
            checkKeys(node.keys, element.children.getFirst(), lists, position);
        }
    }

    private void checkKeys(MapKeys check, Node key, ListVector maps, int position) {
        for (int leaf = key.firstLeaf; leaf < key.endLeaf; leaf++) {
            leaves.get(leaf).flush();
        }
        if (!check.areUnique(maps, position)) {
            throw PageException.corrupt("a map has a repeated key");
        }
    }

    /** Passes the node's one entry in each leaf if that is defined less deep than {@code definition}. */
    private boolean skipIfBelow(Node node, int definition) {
        if (leaves.get(node.firstLeaf).definition() >= definition) {
            return false;
        }
        for (int leaf = node.firstLeaf; leaf < node.endLeaf; leaf++) {
            leaves.get(leaf).skip();
        }
        return true;
    }

    @Override
    public void close() {
        leaves.forEach(LeafCursor::close);
        memory.close();
    }
}
