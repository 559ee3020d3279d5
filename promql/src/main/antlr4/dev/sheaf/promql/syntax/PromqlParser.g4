// PromQL. Rules recurse only between parentheses, so counting those bounds the parser's stack. A chain of operators is a
// loop, to which TreeBuilder gives precedence. What Sheaf lacks parses too, so that it can be refused by name.
parser grammar PromqlParser;

options { tokenVocab = PromqlLexer; }

query: expression EOF;

expression: operand (infix operand)*;

infix
    : operator=(POWER | TIMES | DIVIDE | MODULO | ATAN2 | PLUS | MINUS | EQUAL | NOT_EQUAL | LESS | LESS_OR_EQUAL
        | GREATER | GREATER_OR_EQUAL | TRIM | AND | UNLESS | OR)
      BOOL? matching? fill*
    ;
matching: (ON | IGNORING) matched=labels ((GROUP_LEFT | GROUP_RIGHT) copied=labels?)?;
fill: FILL OPEN signed CLOSE;

operand: (PLUS | MINUS)* primary suffix*;

primary
    : number                                                                            # numberLiteral
    | STRING                                                                            # stringLiteral
    | OPEN expression CLOSE                                                             # parenthesized
    | IDENTIFIER grouping? OPEN (expression (COMMA expression)*)? CLOSE grouping?       # call
    | (metricName matchers? | matchers)                                                 # selector
    ;
grouping: (BY | WITHOUT) labels;
matchers: OPEN_BRACE (matcher (COMMA matcher)* COMMA?)? CLOSE_BRACE;
matcher: label operator=(IS | NOT_EQUAL | MATCHES | DOES_NOT_MATCH) STRING | STRING;

suffix
    : OPEN_BRACKET range=expression (COLON step=expression?)? CLOSE_BRACKET             # rangeSuffix
    | OFFSET (PLUS | MINUS)? primary                                                    # offsetSuffix
    | AT (signed | IDENTIFIER OPEN CLOSE)                                               # atSuffix
    | (ANCHORED | SMOOTHED)                                                             # edgeSuffix
    ;
signed: (PLUS | MINUS)? number;
number: NUMBER | DURATION | NOT_FINITE;

labels: OPEN (label (COMMA label)* COMMA?)? CLOSE;
label: STRING | IDENTIFIER | freeKeyword | ATAN2 | BOOL | GROUP_LEFT | GROUP_RIGHT | IGNORING | NOT_FINITE | ON;
metricName: IDENTIFIER | NAME_WITH_COLON | freeKeyword;
freeKeyword: ANCHORED | AND | BY | FILL | OFFSET | OR | SMOOTHED | UNLESS | WITHOUT;
