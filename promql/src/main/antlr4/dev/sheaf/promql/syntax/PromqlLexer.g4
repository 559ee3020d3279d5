// PromQL's tokens. Keywords match in any case, and the units of a duration only in lower case.
lexer grammar PromqlLexer;

options { caseInsensitive = true; }

ANCHORED: 'anchored';
AND: 'and';
ATAN2: 'atan2';
BOOL: 'bool';
BY: 'by';
FILL: 'fill' ('_left' | '_right')?;
GROUP_LEFT: 'group_left';
GROUP_RIGHT: 'group_right';
IGNORING: 'ignoring';
NOT_FINITE: 'inf' | 'nan';
OFFSET: 'offset';
ON: 'on';
OR: 'or';
SMOOTHED: 'smoothed';
UNLESS: 'unless';
WITHOUT: 'without';

OPEN: '(';
CLOSE: ')';
OPEN_BRACE: '{';
CLOSE_BRACE: '}';
OPEN_BRACKET: '[' -> pushMode(RANGE);
COMMA: ',';
AT: '@';
PLUS: '+';
MINUS: '-';
TIMES: '*';
DIVIDE: '/';
MODULO: '%';
POWER: '^';
IS: '=';
MATCHES: '=~';
DOES_NOT_MATCH: '!~';
EQUAL: '==';
NOT_EQUAL: '!=';
LESS: '<';
LESS_OR_EQUAL: '<=';
GREATER: '>';
GREATER_OR_EQUAL: '>=';
TRIM: '</' | '>/';

DURATION options { caseInsensitive = false; }: ([0-9]+ ('ms' | [smhdwy]))+;
NUMBER: (DIGITS ('.' DIGITS?)? | '.' DIGITS) ('e' [+-]? DIGITS)? | '0x' ('_'? [0-9a-f])+;
STRING: '"' ('\\' . | ~["\\\n])* '"' | '\'' ('\\' . | ~['\\\n])* '\'' | '`' ~'`'* '`';
IDENTIFIER: [a-z_] [a-z_0-9]*;
NAME_WITH_COLON: [a-z_:] [a-z_:0-9]*;

SPACE: ([ \t\r\n]+ | '#' ~[\r\n]*) -> skip;
// The parser rejects it, with a position.
UNEXPECTED: .;

fragment DIGITS: [0-9] ('_'? [0-9])*;

// Between brackets, a colon is no part of a name.
mode RANGE;

CLOSE_BRACKET: ']' -> popMode;
COLON: ':';
RANGE_DURATION: DURATION -> type(DURATION);
RANGE_NUMBER: NUMBER -> type(NUMBER);
RANGE_SPACE: SPACE -> skip;
BAD_DURATION: NUMBER IDENTIFIER;
RANGE_IDENTIFIER: IDENTIFIER -> type(IDENTIFIER);
RANGE_OPEN: OPEN -> type(OPEN);
RANGE_CLOSE: CLOSE -> type(CLOSE);
RANGE_COMMA: COMMA -> type(COMMA);
RANGE_PLUS: PLUS -> type(PLUS);
RANGE_MINUS: MINUS -> type(MINUS);
RANGE_TIMES: TIMES -> type(TIMES);
RANGE_DIVIDE: DIVIDE -> type(DIVIDE);
RANGE_MODULO: MODULO -> type(MODULO);
RANGE_POWER: POWER -> type(POWER);
RANGE_UNEXPECTED: . -> type(UNEXPECTED);
