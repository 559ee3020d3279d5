// Sheaf's SQL. Two properties keep parsing fast and safe:
// - Nearly every decision takes one or two tokens, so SLL prediction suffices.
// - Rules recurse only between brackets (of any shape, or CASE and END). Chains are loops, so counting brackets bounds
//   the parser's stack. The exception is a join before another's ON, which is counted as it is parsed.
// Well-known SQL that is absent here is named by UnsupportedSyntax when it fails to parse.
parser grammar SqlParser;

options { tokenVocab = SqlLexer; }

script: statement? (';' statement?)* EOF;
loneExpression: expression EOF;
loneType: type EOF;
loneMacro: macroOverloads EOF;

statement
    : query                                                                             # queryStatement
    | EXPLAIN (ANALYZE? VERBOSE? | '(' (ANALYZE (',' VERBOSE)? | VERBOSE) ')') query    # explain
    | EXPLAIN ANALYZE? WORKLOAD                                                         # explainWorkload
    | createPrefix TABLE newName
        (columnDefinitions fileLayout (AS query)? | nameList? fileLayout AS query)
        (WITH NO? DATA)?                                                                # createTable
    | createPrefix UNBOUNDED? EXTERNAL TABLE newName columnDefinitions? externalClause+ # createExternalTable
    | createPrefix (MACRO | FUNCTION) newName macroOverloads                            # createMacro
    | DROP (MACRO | FUNCTION) TABLE? (IF EXISTS)? qualifiedName (CASCADE | RESTRICT)?   # dropMacro
    | createPrefix TYPE newName AS (ENUM '(' query ')' | type)                          # createType
    | DROP TYPE (IF EXISTS)? qualifiedName (CASCADE | RESTRICT)?                        # dropType
    | createPrefix VIEW newName nameList? AS query                                      # createView
    | createPrefix STREAM newName columnDefinitions (LOCATION STRING)?
        (RETAIN expression)?                                                            # createStream
    | ALTER STREAM (IF EXISTS)? qualifiedName
        (SET RETAIN expression | DROP RETAIN | alteration (',' alteration)*)            # alterStream
    | createPrefix SUMMARY newName EVERY width=expression
        (RETAIN retention=expression)? AS query                                         # createSummary
    | createPrefix RECURRING QUERY newName EVERY expression AS (query | change)         # createRecurringQuery
    | createPrefix PERSISTENT? SECRET (IF NOT EXISTS)? identifier?
        '(' secretOption (',' secretOption)* ','? ')'                                   # createSecret
    | DROP (TEMP | TEMPORARY)? SECRET (IF EXISTS)? identifier                           # dropSecret
    | CREATE SCHEMA newName                                                             # createSchema
    | DROP SCHEMA (IF EXISTS)? qualifiedName (CASCADE | RESTRICT)?                      # dropSchema
    | DROP RECURRING QUERY (IF EXISTS)? qualifiedName                                   # dropRecurringQuery
    | CREATE UNIQUE? INDEX newName ON qualifiedName (USING word)?
        '(' identifier direction (',' identifier direction)* ')'                        # createIndex
    | DROP INDEX (IF EXISTS)? qualifiedName                                             # dropIndex
    | DROP kind=(TABLE | VIEW | STREAM | SUMMARY | SEQUENCE)
        (IF EXISTS)? qualifiedName (',' qualifiedName)* (CASCADE | RESTRICT)?           # drop
    | change                                                                            # changeStatement
    | EXPLAIN ANALYZE? change                                                           # explainChange
    | TRUNCATE TABLE? qualifiedName                                                     # truncate
    | ALTER (TABLE | VIEW) (IF EXISTS)? qualifiedName
        (RENAME TO identifier | alteration (',' alteration)*)                           # alter
    | COMMENT ON (TABLE | VIEW | COLUMN) qualifiedName IS (STRING | NULL)               # comment
    | createPrefix SEQUENCE newName sequenceOption*                                     # createSequence
    | COPY (qualifiedName nameList? (TO | FROM) | '(' (query | listing) ')' TO) STRING
        externalClause* (WITH? '(' copyOption (',' copyOption)* ','? ')')?              # copy
    | ANALYZE (qualifiedName nameList?)?                                                # analyze
    | FORCE? CHECKPOINT                                                                 # checkpoint
    | SET VARIABLE label (EQUAL | TO) expression                                        # setVariable
    | RESET VARIABLE label                                                              # resetVariable
    | PRAGMA label ('(' expressions? ')' | EQUAL optionValue)?                          # pragma
    | CALL tableSource                                                                  # callStatement
    | SET (SESSION | GLOBAL)? qualifiedName (EQUAL | TO) optionValue                    # set
    | SET SESSION? TIME ZONE optionValue                                                # setTimeZone
    | RESET (TIME ZONE | (SESSION | GLOBAL)? qualifiedName)                             # reset
    | USE qualifiedName                                                                 # use
    | catalogCommand                                                                    # catalogStatement
    | (BEGIN (TRANSACTION | WORK)? | START TRANSACTION)
        (transactionMode (','? transactionMode)*)?                                      # beginTransaction
    | (COMMIT | END) (TRANSACTION | WORK)?                                              # commit
    | (ROLLBACK | ABORT) (TRANSACTION | WORK)?                                          # rollback
    | listing                                                                           # listingStatement
    | PREPARE identifier ('(' type (',' type)* ')')? AS preparable                      # prepare
    | EXECUTE identifier ('(' (expressions | namedArgument (',' namedArgument)*)? ')')? # execute
    | DEALLOCATE PREPARE? identifier                                                    # deallocate
    ;

catalogCommand
    : ATTACH DATABASE? (IF NOT EXISTS)? STRING (AS identifier)?
        ('(' copyOption (',' copyOption)* ','? ')')?                                    # attach
    | DETACH DATABASE? (IF EXISTS)? identifier                                          # detach
    | OPTIMIZE TABLE? qualifiedName                                                     # optimize
    | VACUUM FULL? ANALYZE? qualifiedName? (RETAIN expression)?                         # vacuum
    | ALTER DATABASE identifier? RETAIN expression                                      # retain
    ;

preparable: query | change;

transactionMode: READ (ONLY | WRITE) | ISOLATION LEVEL (SERIALIZABLE | REPEATABLE READ | READ (COMMITTED | UNCOMMITTED));

createPrefix: CREATE (OR REPLACE)? (TEMP | TEMPORARY)?;
newName: (IF NOT EXISTS)? qualifiedName;
copyOption: label EQUAL? (optionValue | nameList | '*')?;
optionValue: STRING | '-'? (INTEGER | FRACTION) | label;
secretOption: label (secretValue | '(' secretValue (',' secretValue)* ')' | '[' secretValue (',' secretValue)* ']');
secretValue: optionValue | PARAMETER;

externalClause
    : STORED AS identifier                                                              # formatClause
    | LOCATION STRING                                                                   # locationClause
    | WITH ORDER '(' sortKey (',' sortKey)* ')'                                         # orderClause
    | PARTITIONED BY '(' partitionColumn (',' partitionColumn)* ')'                     # partitionClause
    | OPTIONS '(' externalOption (',' externalOption)* ','? ')'                         # optionsClause
    ;
partitionColumn: identifier type?;
fileLayout
    : (PARTITIONED BY '(' partitionKey (',' partitionKey)* ')')?
      ((SORTED BY | WITH ORDER) '(' orderedColumn (',' orderedColumn)* ')')?
    ;
partitionKey
    : column=identifier
    | transform=identifier '(' (INTEGER ',' column=identifier | column=identifier (',' INTEGER)?) ')'
    ;
orderedColumn: identifier direction;
externalOption: (STRING | label ('.' label)*) EQUAL? optionValue;

macroOverloads: macroOverload (',' macroOverload)*;
macroOverload: '(' (macroParameter (',' macroParameter)* ','?)? ')' AS (TABLE query | expression);
macroParameter: identifier type? ((NAMED | DEFAULT) expression)?;

type
    : ( (STRUCT | ROW) '(' label type (',' label type)* ','? ')'
      | MAP '(' type ',' type ')'
      | ENUM '(' (STRING (',' STRING)* ','?)? ')'
      | scalarType collation?
      )
      listSuffix*
    ;
listSuffix: ARRAY? '[' INTEGER? ']' | ARRAY;
// After ::, the word unsigned is an alias.
scalarType
    : (schema=identifier '.')? name=identifier (PRECISION | VARYING)? ('(' INTEGER (',' INTEGER)? ')')? zone?
        ({!($ctx.parent.parent instanceof SignedContext)}? UNSIGNED)?
    ;
collation: COLLATE identifier ('.' identifier)*;
zone: (WITH | WITHOUT) TIME ZONE;

// Tables and sequences

columnDefinitions: '(' (tableConstraint | columnDefinition) (',' (tableConstraint | columnDefinition))* ','? ')';
columnDefinition: identifier (computed | type) columnConstraint*;
columnConstraint
    : (CONSTRAINT identifier)?
      ( NOT? NULL | key | check | collation | computed
      | DEFAULT expression
      | GENERATED (ALWAYS | BY DEFAULT) AS IDENTITY ('(' sequenceOption+ ')')?
      )
    ;
computed: (GENERATED ALWAYS)? AS '(' expression ')' (STORED | VIRTUAL)?;
tableConstraint: (CONSTRAINT identifier)? (key nameList | check);
key: PRIMARY KEY | UNIQUE;
check: CHECK '(' expression ')';

alteration
    : ADD tableConstraint                                                               # addConstraint
    | ADD COLUMN? (IF NOT EXISTS)? columnDefinition                                     # addColumn
    | DROP CONSTRAINT (IF EXISTS)? identifier (CASCADE | RESTRICT)?                     # dropConstraint
    | DROP COLUMN? (IF EXISTS)? identifier (CASCADE | RESTRICT)?                        # dropColumn
    | RENAME COLUMN? identifier TO identifier                                           # renameColumn
    | ALTER COLUMN? identifier
        ( (SET DATA)? TYPE type (USING expression)?
        | SET DEFAULT expression | DROP DEFAULT | (SET | DROP) NOT NULL)                # alterColumn
    ;

sequenceOption
    : kind=AS type
    | (kind=START WITH? | kind=INCREMENT BY? | kind=(MINVALUE | MAXVALUE | CACHE)) signedInteger
    | NO kind=(MINVALUE | MAXVALUE)
    | NO? kind=CYCLE
    ;
signedInteger: ('+' | '-')? INTEGER;

// Changes to rows

change: (WITH_BEFORE_CHANGE RECURSIVE? commonTable (',' commonTable)*)? (insert | update | delete | merge) returning?;
insert
    : INSERT (OR (REPLACE | IGNORE))? INTO qualifiedName (AS identifier)? (BY (NAME_WORD | POSITION))? nameList?
      (query | DEFAULT VALUES) onConflict?
    ;
onConflict: ON CONFLICT (nameList | ON CONSTRAINT identifier)? DO (NOTHING | UPDATE SET assignments (WHERE where=expression)?);
update: UPDATE target SET assignments (FROM joinedTable (',' joinedTable)*)? (WHERE where=expression)?;
delete: DELETE FROM target (USING joinedTable (',' joinedTable)*)? (WHERE where=expression)?;
merge: MERGE INTO target USING joinedTable (ON expression | USING nameList) mergeClause+;
mergeClause: WHEN (MATCHED | NOT MATCHED (BY (SOURCE | TARGET))?) (AND condition=expression)? THEN mergeAction;
mergeAction
    : UPDATE (SET (assignments | '*') | BY (NAME_WORD | POSITION))?
    | INSERT (nameList? VALUES valuesRow | DEFAULT VALUES | (BY (NAME_WORD | POSITION))? '*'?)
    | DELETE
    | DO NOTHING
    | ERROR expression??
    ;
target: qualifiedName (AS identifier | bareAlias)??;
assignments: assignment (',' assignment)* ','?;
assignment: (qualifiedName | nameList) EQUAL expression;
returning: (RETURNING | RETURNING_BEFORE_LIST) selectItems;

// Queries

query: (WITH RECURSIVE? commonTable (',' commonTable)* ','?)? union orderBy? (limit offset? | offset limit?)?;
commonTable: identifier nameList? AS (NOT? MATERIALIZED)? '(' (query | listing) ')';
union: intersection unionTail*;
unionTail: (UNION | EXCEPT) (ALL | DISTINCT)? (BY NAME_WORD)? intersection;
intersection: queryTerm intersectionTail*;
intersectionTail: INTERSECT (ALL | DISTINCT)? queryTerm;
queryTerm: select | values | pivot | unpivot | TABLE qualifiedName | '(' query ')' | '(' listing ')';

listing
    : SHOW TABLES (FROM qualifiedName)?                                                 # showTables
    | (SHOW (ALL TABLES? | FULL? COLUMNS (FROM | IN) qualifiedName)? | DESCRIBE)        # showAll
    | SHOW TIME ZONE                                                                    # showTimeZone
    | SHOW (qualifiedName | query)                                                      # show
    | (DESCRIBE | DESC | SUMMARIZE) (TABLE? qualifiedName | STRING | query)             # describe
    ;

values: VALUES valuesRow (',' valuesRow)* ','?;
valuesRow: '(' expressions ')';

orderBy: ORDER BY (ALL direction | sortKey (',' sortKey)* ','?);
sortKey: expression direction;
direction: (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit
    : LIMIT (ALL | primary '%' | expression PERCENT_WORD?)
    | FETCH (FIRST | NEXT) (expression PERCENT_WORD?)? (ROW | ROWS) (ONLY | WITH TIES)
    ;
offset: OFFSET expression (ROW | ROWS)?;

select
    : (selectList from? | from selectList?)
      (WHERE where=expression)?
      groupBy?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?
      (QUALIFY qualify=expression)?
      (USING SAMPLE sample)?
    ;
selectList: SELECT (ALL | DISTINCT (ON '(' expressions ')')?)? selectItem (',' selectItem)* ','?;
selectItem
    : star (AS (label | STRING))?
    | prefix=identifier ':' expression
    | expression ('.' '*' | AS (label | STRING) | bareAlias)?
    ;
star
    : (identifier '.' (label '.')*)? '*'
      (EXCLUDE qualifiedName | (EXCLUDE | EXCEPT) '(' qualifiedName (',' qualifiedName)* ','? ')')?
      (REPLACE (replacement | '(' replacement (',' replacement)* ','? ')'))?
      (RENAME (renaming | '(' renaming (',' renaming)* ','? ')'))?
      (NOT? (LIKE | ILIKE | GLOB | SIMILAR TO) operation)?
    ;
renaming: qualifiedName AS label;
replacement: expression AS label;
groupBy: GROUP BY (ALL | groupingElement (',' groupingElement)* ','?);
groupingElement
    : '(' ')'
    | (ROLLUP | CUBE) '(' expressions ')'
    | GROUPING SETS '(' groupingElement (',' groupingElement)* ','? ')'
    | expression
    ;
namedWindow: identifier AS window;

from: FROM joinedTable (',' joinedTable)* ','?;
joinedTable: table join*;
join
    : (CROSS | POSITIONAL) JOIN table
    | NATURAL joinType JOIN table
    | ASOF? joinType JOIN table ({TextLimits.nestJoin($ctx);} join)* (ON expression | USING nameList) reshaping*
    ;
joinType: (INNER | (LEFT | RIGHT | FULL) OUTER? | (LEFT | RIGHT)? (SEMI | ANTI))?;
table: (prefix=identifier ':')? LATERAL? tableSource (tableAlias tableVersion? | tableVersion tableAlias?)?
    (TABLESAMPLE sample)? reshaping*;
tableVersion: AT '(' identifier NAMED expression ')';
tableAlias: (AS (identifier | STRING) | bareAlias) nameList?;
tableSource
    : qualifiedName                                        # namedTable
    | STRING                                               # fileTable
    | (schema=identifier '.')? word '(' (tableArgument (',' tableArgument)* ','?)? ')'
        (WITH ORDINALITY)?                                 # functionTable
    | VALUES valuesRow (',' valuesRow)*                    # valuesTable
    | '(' query ')'                                        # derivedTable
    | '(' listing ')'                                      # listingTable
    | '(' joinedTable ')'                                  # nestedJoin
    ;
tableArgument: (identifier (NAMED | EQUAL))? expression;

sample
    : sampleSize ('(' identifier (',' seed=sampleNumber)? ')')?
    | identifier? '(' sampleSize ')' (REPEATABLE '(' seed=sampleNumber ')')?
    ;
sampleSize: sampleNumber ('%' | PERCENT_WORD | ROWS)?;
sampleNumber: literal | PARAMETER;

// PIVOT and UNPIVOT as queries of their own, and as the standard has them, after a table.
pivot: PIVOT joinedTable (ON pivotKey (',' pivotKey)* (USING selectItems)? pivotRows? | USING selectItems pivotRows? | pivotRows);
unpivot: UNPIVOT joinedTable ON selectItems (INTO NAME_WORD name=label (VALUE | VALUES) valueNames)?;
reshaping: (pivotClause | unpivotClause) tableAlias?;
pivotClause: PIVOT '(' selectItems FOR (operation pivotList)+ pivotRows? ')';
unpivotClause: UNPIVOT ((INCLUDE | EXCLUDE) NULLS)? '(' valueNames FOR name=label IN '(' selectItems ')' ')';
pivotKey: operation pivotList?;
pivotList: IN ('(' (query | selectItems) ')' | identifier);
pivotRows: GROUP BY expressions;
valueNames: label (',' label)* | '(' label (',' label)* ')';
selectItems: selectItem (',' selectItem)* ','?;

// Expressions: one rule for each of PostgreSQL's precedence levels, the loosest first.

expressions: expression (',' expression)* ','?;
expression: conjunction (OR conjunction)* | lambda;
lambda: (LAMBDA identifier (',' identifier)* ':' | (identifier | '(' identifier (',' identifier)* ')') LAMBDA_ARROW) expression;
conjunction: negation (AND negation)*;
negation: NOT* test;
test: comparison testTail*;
testTail
    : (IS NOT? (NULL | TRUE | FALSE | UNKNOWN) | ISNULL | NOTNULL) comparisonTail?
    | IS NOT? DISTINCT FROM comparison
    ;
comparison: membership comparisonTail?;
comparisonTail
    : operator=(EQUAL | NOT_EQUAL | '<' | '<=' | '>' | '>=')
      (NOT* membership | (ANY | SOME | ALL) '(' (query | expression) ')')
    ;
membership
    : operation
      ( NOT?
        ( BETWEEN SYMMETRIC? operation AND operation
        | IN operation
        | (LIKE | ILIKE) operation (ESCAPE operation)?
        | (SIMILAR TO | GLOB | OVERLAPS) operation
        )
      )?
    ;
operation: complement ((OTHER_OPERATOR | '~' | '#') complement)*;
complement: prefixes+=('~' | '@')* sum '!'*;
sum: product (('+' | '-') product)*;
product: power (('*' | '/' | '//' | '%') power)*;
power: zoned (POWER zoned)*;
zoned: signed (AT TIME ZONE signed)*;
signed: signs+=('+' | '-')* selection ('::' type)* collation?;
selection: primary selector*;
selector
    : '.' (call | (TRIM | SUBSTRING | POSITION | LIKE | ILIKE) '(' expressions? ')' | label)
    | '[' (first=expression slice? | slice) ']'
    ;
slice: ':' (last=expression | '-')? (':' step=expression?)?;

primary
    : literal                                                                           # constant
    | qualifiedName                                                                     # columnName
    | '*'? COLUMNS '(' (star | expression) ')'                                          # columns
    | call                                                                              # functionCall
    | '(' query ')'                                                                     # scalarSubquery
    | '(' expressions ')'                                                               # parenthesized
    | EXISTS '(' query ')'                                                              # exists
    | CASE operand=expression? when+ (ELSE otherwise=expression)? END                   # case
    | (CAST | TRY_CAST) '(' expression AS type ')'                                      # cast
    | EXTRACT '(' (identifier | STRING) FROM expression ')'                             # extract
    | POSITION '(' operation IN operation ')'                                           # position
    | SUBSTRING '(' expressions (FROM first=expression)? (FOR length=expression)? ')'  # substring
    | OVERLAY '(' text=expression PLACING part=expression
        FROM first=expression (FOR length=expression)? ')'                              # overlay
    | TRIM '(' (BOTH | LEADING | TRAILING)? expressions? (FROM expression)? ')'         # trim
    | ARRAY '(' query ')'                                                               # listSubquery
    | ARRAY? '[' (expression (comprehension | (',' expression)* ','?))? ']'             # listValue
    | '{' structField (',' structField)* ','? '}'                                       # structValue
    | MAP '{' (keys+=expression ':' items+=expression
        (',' keys+=expression ':' items+=expression)* ','?)? '}'                        # mapValue
    | DEFAULT                                                                           # default
    | '#' INTEGER                                                                       # columnPosition
    | PARAMETER                                                                         # parameter
    ;
call
    : (word | LEFT | RIGHT)
      '(' ( starOf? '*'
          | (DISTINCT | ALL)? expressions (',' namedArgument)* orderBy? nullTreatment?
          | namedArgument (',' namedArgument)* ','?
          )? ')'
      withinGroup? filter?
      // Before a closing parenthesis, IGNORE NULLS belongs to the call around this one.
      (nullTreatment? OVER (identifier | window) | {_input.LA(3) != CLOSE}? nullTreatment)?
    ;
starOf: identifier '.';
comprehension: FOR identifier (',' identifier)* IN list=expression (IF condition=expression)?;
namedArgument: label NAMED expression;
structField: (STRING | label) ':' expression;
when: WHEN condition=expression THEN result=expression;
withinGroup: WITHIN GROUP '(' ORDER BY sortKey ')';
filter: FILTER '(' WHERE? expression ')';

window: '(' identifier? (PARTITION BY expressions)? (ORDER BY sortKey (',' sortKey)*)? frame? ')';
nullTreatment: (IGNORE | RESPECT) NULLS;
frame
    : (ROWS | RANGE | GROUPS) (frameBound | BETWEEN frameBound AND frameBound)
        (EXCLUDE (CURRENT ROW | GROUP | TIES | NO OTHERS))?
    ;
frameBound: CURRENT ROW | (UNBOUNDED | operation) (PRECEDING | FOLLOWING);

literal
    : (NULL | TRUE | FALSE)                                                             # keywordLiteral
    | (INTEGER | FRACTION)                                                              # numberLiteral
    | RADIX_INTEGER                                                                     # radixLiteral
    | STRING                                                                            # textLiteral
    | HEX_STRING                                                                        # blobLiteral
    | INTERVAL STRING (TIME_UNIT ('(' INTEGER ')')? (TO TIME_UNIT)?)?                   # intervalLiteral
    | INTERVAL ('-'? (INTEGER | FRACTION) | '(' expression ')') TIME_UNIT               # countedInterval
    | word PRECISION? ('(' INTEGER (',' INTEGER)? ')')? zone? STRING                    # typedLiteral
    ;

// Names. Each rule admits more keywords than the one before it.

nameList: '(' identifier (',' identifier)* ','? ')';
qualifiedName: identifier ('.' label)*;

// Any name, a function's included.
word
    : NAME | QUOTED_NAME | TIME_UNIT | ANALYZE | AT | BY | COPY | CURRENT | DROP | ESCAPE | EXCLUDE
    | DELETE | INDEX | KEY | PRIMARY | SIMILAR | UNIQUE | UPDATE
    | DEALLOCATE | DESCRIBE | EXECUTE | PREPARE | SHOW | TABLES
    | EXPLAIN | EXTERNAL | FILTER | FIRST | FOLLOWING | GROUPS | IF | INSERT | LAST | LOCATION
    | MATERIALIZED | NEXT | NULLS | ONLY | OVER | PARTITION | PRECEDING | PRECISION | RANGE | REPLACE
    | RESET | ROW | ROWS | SESSION | SET | STORED | TEMP | TEMPORARY | TIME | UNBOUNDED | UNKNOWN
    | VARYING | VIEW | WITHIN | WITHOUT | ZONE | MAP | ORDINALITY | STRUCT
    | GROUPING | IGNORE | NO | OTHERS | PLACING | RECURSIVE | RESPECT | SETS | TIES
    | CALL | COLLATE | ENUM | FUNCTION | GLOBAL | MACRO | OPTIONS | OVERLAPS | PARTITIONED | PRAGMA | TYPE | UNSIGNED
    | SORTED | CHECKPOINT | FORCE | ATTACH | DATABASE | DETACH | OPTIMIZE | VACUUM
    | VARIABLE | VERBOSE
    | ADD | ALTER | ALWAYS | CACHE | CHECK | COLUMN | CONFLICT | CONSTRAINT | CYCLE | DATA | DO | ERROR | GENERATED
    | IDENTITY | INCREMENT | MATCHED | MAXVALUE | MERGE | MINVALUE | NOTHING | RETURNING | SEQUENCE | SOURCE | TARGET
    | TRUNCATE | VIRTUAL | COMMENT
    | SECRET | PERSISTENT
    | EVERY | QUERY | RECURRING | RETAIN | STREAM | SUMMARY | WORKLOAD | LAMBDA
    | ABORT | BEGIN | CASCADE | COMMIT | COMMITTED | ISOLATION | LEVEL | READ | REPEATABLE | RESTRICT | ROLLBACK
    | SCHEMA | SERIALIZABLE | START | TRANSACTION | UNCOMMITTED | USE | WORK | WRITE
    | COLUMNS | GLOB | INCLUDE | NAME_WORD | PERCENT_WORD | PIVOT | RENAME | SAMPLE | SUMMARIZE | TABLESAMPLE | UNPIVOT | VALUE
    ;

// These have their own syntax before a parenthesis.
bareAlias: word | CUBE | ROLLUP | EXISTS | EXTRACT | INTERVAL | OVERLAY | POSITION | SUBSTRING | TRIM | TRY_CAST;

// These may start the next clause, so as aliases they need AS.
identifier: bareAlias | ANTI | ASOF | OFFSET | POSITIONAL | SEMI | VALUES | WINDOW;

// Reserved words are names only after a dot, or after AS in a select list.
label
    : identifier | ALL | AND | ANY | ARRAY | AS | ASC | BETWEEN | BOTH | CASE | CAST | CREATE | CROSS
    | DEFAULT | DESC | DISTINCT | ELSE | END | EXCEPT | FALSE | FETCH | FOR | FROM | FULL | GROUP
    | HAVING | ILIKE | IN | INNER | INTERSECT | INTO | IS | ISNULL | JOIN | LATERAL | LEADING | LEFT
    | LIKE | LIMIT | NATURAL | NOT | NOTNULL | NULL | ON | OR | ORDER | OUTER | QUALIFY | RIGHT
    | SELECT | SOME | SYMMETRIC | TABLE | THEN | TO | TRAILING | TRUE | UNION | USING | WHEN | WHERE
    | WITH
    ;
