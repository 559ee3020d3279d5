package dev.sheaf.exec.eval;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.hash.KeyBitmap;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches the values that are in a list, or those that are not. It is a semi join with the list, and uses a join's index:
 * a bitmap for integers that lie close enough, and a hash table for anything else.
 */
final class Membership implements Matcher {
    private final boolean selectsMembers;
    private final @Nullable KeyBitmap bitmap;
    private final JoinIndex.Lookup lookup;
    private final int[] places;
    private final Selection members;

    /** {@code list} holds no NULL. */
    Membership(List<Scalar> list, DataType type, boolean selectsMembers, Workspace workspace) {
        this.selectsMembers = selectsMembers;
        FlatVector keys = FlatVector.allocate(type, list.size(), workspace.memory());
        for (int i = 0; i < list.size(); i++) {
            keys.set(i, list.get(i));
        }
        JoinIndex index =
                JoinIndex.create(List.of(new JoinIndex.Key(keys, type, false)), list.size(), 1, workspace.memory());
        index.fill(0);
        bitmap = index.bitmap();
        lookup = index.newLookup();
        places = workspace.ids();
        members = workspace.selection();
    }

    @Override
    public void match(Vector[] operands, Selection rows, Selection output) {
        Selection found = selectsMembers ? output : members;
        if (bitmap == null) {
            lookup.find(operands, rows, places, found);
        } else {
            bitmap.select(operands[0], rows, found);
        }
        if (!selectsMembers) {
            output.setDifference(rows, members);
        }
    }
}
