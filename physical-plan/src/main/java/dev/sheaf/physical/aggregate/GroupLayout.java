package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/** What all tables of one {@link HashAggregateExec} have in common. */
record GroupLayout(List<DataType> keyTypes, KeptStates states) {}
