lexer grammar SqlLexer;

options { caseInsensitive = true; }

// Every keyword also stands in one of the name rules at the end of SqlParser, which says how reserved it is.
ALL: 'ALL'; ANALYZE: 'ANALYZE'; AND: 'AND'; ANTI: 'ANTI'; ANY: 'ANY'; AS: 'AS'; ASC: 'ASC'; ASOF: 'ASOF'; AT: 'AT';
BETWEEN: 'BETWEEN'; BOTH: 'BOTH'; BY: 'BY'; CASE: 'CASE'; CAST: 'CAST'; COPY: 'COPY'; CREATE: 'CREATE';
CROSS: 'CROSS'; CUBE: 'CUBE'; CURRENT: 'CURRENT'; DEFAULT: 'DEFAULT'; DESC: 'DESC'; DISTINCT: 'DISTINCT'; DROP: 'DROP';
ELSE: 'ELSE'; END: 'END'; ESCAPE: 'ESCAPE'; EXCEPT: 'EXCEPT'; EXCLUDE: 'EXCLUDE'; EXISTS: 'EXISTS';
EXPLAIN: 'EXPLAIN'; EXTERNAL: 'EXTERNAL'; EXTRACT: 'EXTRACT'; FALSE: 'FALSE'; FETCH: 'FETCH'; FILTER: 'FILTER';
FIRST: 'FIRST'; FOLLOWING: 'FOLLOWING'; FOR: 'FOR'; FROM: 'FROM'; FULL: 'FULL'; GROUP: 'GROUP'; GROUPING: 'GROUPING'; GROUPS: 'GROUPS';
HAVING: 'HAVING'; IF: 'IF'; IGNORE: 'IGNORE'; ILIKE: 'ILIKE'; IN: 'IN'; INNER: 'INNER'; INSERT: 'INSERT'; INTERSECT: 'INTERSECT';
INTERVAL: 'INTERVAL'; INTO: 'INTO'; IS: 'IS'; ISNULL: 'ISNULL'; JOIN: 'JOIN'; LAST: 'LAST'; LATERAL: 'LATERAL';
LEADING: 'LEADING'; LEFT: 'LEFT'; LIKE: 'LIKE'; LIMIT: 'LIMIT'; LOCATION: 'LOCATION'; MATERIALIZED: 'MATERIALIZED';
NATURAL: 'NATURAL'; NEXT: 'NEXT'; NO: 'NO'; NOT: 'NOT'; NOTNULL: 'NOTNULL'; NULL: 'NULL'; NULLS: 'NULLS'; OFFSET: 'OFFSET';
ON: 'ON'; ONLY: 'ONLY'; OR: 'OR'; ORDER: 'ORDER'; OTHERS: 'OTHERS'; OUTER: 'OUTER'; OVER: 'OVER'; PARTITION: 'PARTITION';
POSITION: 'POSITION'; POSITIONAL: 'POSITIONAL'; PRECEDING: 'PRECEDING'; PRECISION: 'PRECISION'; QUALIFY: 'QUALIFY';
RANGE: 'RANGE'; RECURSIVE: 'RECURSIVE'; REPLACE: 'REPLACE'; RESET: 'RESET'; RESPECT: 'RESPECT'; RIGHT: 'RIGHT'; ROLLUP: 'ROLLUP'; ROW: 'ROW'; ROWS: 'ROWS'; SELECT: 'SELECT';
SEMI: 'SEMI'; SESSION: 'SESSION'; SET: 'SET'; SETS: 'SETS'; SOME: 'SOME'; STORED: 'STORED'; SUBSTRING: 'SUBSTRING';
SYMMETRIC: 'SYMMETRIC'; TABLE: 'TABLE'; TEMP: 'TEMP'; TEMPORARY: 'TEMPORARY'; THEN: 'THEN'; TIES: 'TIES'; TIME: 'TIME'; TO: 'TO';
TRAILING: 'TRAILING'; TRIM: 'TRIM'; TRUE: 'TRUE'; TRY_CAST: 'TRY_CAST'; UNBOUNDED: 'UNBOUNDED'; UNION: 'UNION';
UNKNOWN: 'UNKNOWN'; USING: 'USING'; VALUES: 'VALUES'; VARYING: 'VARYING'; VIEW: 'VIEW'; WHEN: 'WHEN'; WHERE: 'WHERE';
WINDOW: 'WINDOW'; WITH: 'WITH'; WITHIN: 'WITHIN'; WITHOUT: 'WITHOUT'; ZONE: 'ZONE';

ARRAY: 'ARRAY'; MAP: 'MAP'; ORDINALITY: 'ORDINALITY'; STRUCT: 'STRUCT';

DELETE: 'DELETE'; INDEX: 'INDEX'; KEY: 'KEY'; PRIMARY: 'PRIMARY'; SIMILAR: 'SIMILAR';
UNIQUE: 'UNIQUE'; UPDATE: 'UPDATE';

TIME_UNIT
    : ( 'MICROSECOND' | 'MILLISECOND' | 'SECOND' | 'MINUTE' | 'HOUR' | 'DAY' | 'WEEK' | 'MONTH' | 'QUARTER' | 'YEAR'
      | 'DECADE'
      ) 'S'?
    ;

OPEN: '(';
CLOSE: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
OPEN_BRACE: '{';
CLOSE_BRACE: '}';
COLON: ':';
COMMA: ',';
DOT: '.';
SEMICOLON: ';';
DOUBLE_COLON: '::';
NAMED: '=>' | ':=';
EQUAL: '=' | '==';
NOT_EQUAL: '<>' | '!=';
LESS: '<';
LESS_OR_EQUAL: '<=';
GREATER: '>';
GREATER_OR_EQUAL: '>=';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
PERCENT: '%';
POWER: '^' | '**';
TILDE: '~';
OTHER_OPERATOR: '||' | '!'? '~' '~'? '*'? | '&' | '|' | '#' | '<<' | '>>' | '//' | '->' '>'? | '@>' | '<@' | '&&';

STRING
    : '\'' (~'\'' | '\'\'')* '\''
    | 'E\'' (~['\\] | '\'\'' | '\\' .)* '\''
    | '$$' .*? '$$'
    ;
HEX_STRING: 'X\'' ~'\''* '\'';
INTEGER: DIGITS;
FRACTION: MANTISSA ('E' [+-]? DIGITS)?;
// Without this rule, 0x1F would read as 0 with an alias.
MALFORMED_NUMBER: MANTISSA LETTER (LETTER | [0-9])*;
NAME: LETTER (LETTER | [0-9$])*;
QUOTED_NAME: '"' (~'"' | '""')+ '"';
PARAMETER: '?' | '$' [0-9]+;

SPACE: [\p{White_Space}\uFEFF]+ -> skip;
LINE_COMMENT: '--' ~[\r\n]* -> skip;
COMMENT_START: '/*' -> skip, pushMode(COMMENT);
// The parser reports it, with the same kind of message as any other mistake.
UNRECOGNIZED: .;

fragment DIGITS: [0-9]+ ('_' [0-9]+)*;
fragment MANTISSA: DIGITS ('.' DIGITS?)? | '.' DIGITS;
fragment LETTER options { caseInsensitive = false; }
    : [A-Za-z_\u00A1-\u167F\u1681-\u1FFF\u2070-\u2FFF\u3001-\uFEFE\uFF00-\u{10FFFF}]
    ;

// Block comments nest.
mode COMMENT;
NESTED_COMMENT_START: '/*' -> skip, pushMode(COMMENT);
COMMENT_END: '*/' -> skip, popMode;
COMMENT_TEXT: (~[*/]+ | .) -> skip;
