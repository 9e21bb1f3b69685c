/* The tokens of the rule language. The text is valid UTF-8 by now, with plain newlines. */
%option reentrant bison-bridge bison-locations prefix="rules_yy" extra-type="rule_reader *" outfile="lex.yy.c"
%option noyywrap nounput noinput nodefault never-interactive warn

%{
#include "rules/parser.h"

#include <glib.h>

#define YYSTYPE RULES_YYSTYPE
#define YYLTYPE RULES_YYLTYPE
#define YY_USER_ACTION *yylloc = yyextra->next; yyextra->next += (rule_place)yyleng;
#define FAIL(...) return rules_fail(yyextra->file, *yylloc, __VA_ARGS__), TOKEN_RULES_YYerror
#define WORD(start, length) \
    (yylval->word = (rule_word){arena_printf(yyextra->file->memory, "%.*s", (int)(length), start), *yylloc})
#define DURATION(scale) yylval->number = g_ascii_strtod(yytext, NULL) * (scale); return TOKEN_DURATION
#define COMPARISON(set) yylval->orders = (set); return TOKEN_COMPARISON
%}

NUMBER  -?[0-9]+("."[0-9]+)?
NAME    [A-Za-z_][A-Za-z0-9_]*

%%

([ \t\n\f]|"\xC2\xA0")+ |
"#".*           ;

"pattern"       |
"rule"          return TOKEN_RULE;
"match"         return TOKEN_MATCH;
"where"         return TOKEN_WHERE;
"apply"         return TOKEN_APPLY;
"and"           return TOKEN_AND;
"or"            return TOKEN_OR;
"not"           return TOKEN_NOT;
"like"          return TOKEN_LIKE;
"matches"       return TOKEN_MATCHES;
"threshold"     return TOKEN_THRESHOLD;
{NAME}          WORD(yytext, yyleng); return TOKEN_NAME;

{NUMBER}        yylval->number = g_ascii_strtod(yytext, NULL); return TOKEN_NUMBER;
{NUMBER}"ns"    DURATION(1);
{NUMBER}"us"    DURATION(1e3);
{NUMBER}"ms"    DURATION(1e6);
{NUMBER}"s"     DURATION(1e9);
{NUMBER}{NAME}  FAIL("expected a number, or a duration in ns, us, ms or s");

\"[^"\n]*\"     WORD(yytext + 1, yyleng - 2); return TOKEN_TEXT;
\"              FAIL("expected a closing '\"' on this line");
"'"|"\xE2\x80"[\x98\x99\x9C\x9D] FAIL("expected text in straight double quotes");

"="|"=="        COMPARISON(ORDER_EQUAL);
"!="            COMPARISON(ORDER_LESS | ORDER_GREATER);
"<"             COMPARISON(ORDER_LESS);
"<="            COMPARISON(ORDER_LESS | ORDER_EQUAL);
">"             COMPARISON(ORDER_GREATER);
">="            COMPARISON(ORDER_GREATER | ORDER_EQUAL);

"-["            return TOKEN_EDGE_TAIL;
"]->"           return TOKEN_EDGE_HEAD;
"("             {
                    if (++yyextra->depth > RULE_MAX_NESTING)
                        FAIL("parentheses may nest at most %d deep", RULE_MAX_NESTING);
                    return '(';
                }
")"             yyextra->depth--; return ')';
[{}:,.*|]       return yytext[0];

.               return TOKEN_RULES_YYUNDEF;
<<EOF>>         *yylloc = yyextra->next; return TOKEN_YYEOF;

%%

void rules_read_grammar(rule_file *file)
{
    rule_reader reader = {.file = file};
    yyscan_t scanner;
    if (yylex_init_extra(&reader, &scanner))
        g_error("out of memory");
    yy_scan_string(file->text, scanner);
    rules_yyparse(scanner, &reader);
    yylex_destroy(scanner);
}
