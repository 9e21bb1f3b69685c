/* The grammar of the rule language. Kinds, edges, facts and actions are plain names here: check.c looks
   them up in tables. */
%require "3.6"
%define api.pure full
%define api.prefix {rules_yy}
%define api.token.prefix {TOKEN_}
%define api.location.type {rule_place}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {rule_reader *reader}
%expect 0

%code requires {
#include "rules/syntax.h"

typedef struct {
    rule_file *file;
    rule_place next;
    int depth;
} rule_reader;
}

%code {
#include <string.h>

#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))
#define MEMORY (reader->file->memory)
#define NEW(type, ...) ((type *)memcpy(ARENA_NEW(MEMORY, type), &(type){__VA_ARGS__}, sizeof(type)))

int rules_yylex(RULES_YYSTYPE *value, rule_place *place, void *scanner);

static void rules_yyerror(const rule_place *place, void *scanner, rule_reader *reader, const char *message)
{
    (void)scanner;
    rules_fail(reader->file, *place, "%s", message);
}

/* Chains stay flat, so that only parentheses make a condition deep. */
static rule_condition *join(rule_reader *reader, rule_condition_kind kind, rule_condition *left,
                            rule_condition *right)
{
    rule_condition *chain = left;
    if (left->kind != kind) {
        chain = NEW(rule_condition, .kind = kind);
        VEC_PUSH(MEMORY, chain->parts, left);
    }
    VEC_PUSH(MEMORY, chain->parts, right);
    return chain;
}

static rule_query *extend(rule_reader *reader, rule_query *path, rule_edge *edge, rule_node *node)
{
    if (!path)
        path = ARENA_NEW(MEMORY, rule_query);
    if (edge) {
        edge->from = VEC_LAST(path->nodes);
        edge->to = node;
        VEC_PUSH(MEMORY, path->edges, edge);
    }
    VEC_PUSH(MEMORY, path->nodes, node);
    return path;
}
}

%union {
    rule_word word;
    rule_words words;
    double number;
    unsigned orders;
    rule_node *node;
    rule_edge *edge;
    rule_query *query;
    rule_condition *condition;
    rule_term *term;
    rule_terms terms;
    rule_action action;
    rule_actions actions;
}

%token RULE "'rule'" MATCH "'match'" WHERE "'where'" APPLY "'apply'"
%token AND "'and'" OR "'or'" NOT "'not'" LIKE "'like'" MATCHES "'matches'" THRESHOLD "'threshold'"
%token EDGE_TAIL "'-['" EDGE_HEAD "']->'"
%token <word> NAME "a name" TEXT "quoted text"
%token <number> NUMBER "a number" DURATION "a duration"
%token <orders> COMPARISON "a comparison"

%type <word> wildcard
%type <words> kinds
%type <node> node
%type <edge> edge
%type <query> paths path
%type <condition> where any all factor primary
%type <term> term fact
%type <terms> terms
%type <action> action
%type <actions> actions

/* Bison counts errors in a variable that it never reads. */
%initial-action { (void)yynerrs; }

%%

file: %empty
    | file RULE NAME '{' MATCH paths where APPLY actions '}' {
          $paths->where = $where;
          VEC_PUSH(MEMORY, reader->file->rules,
                   NEW(rule, .name = $NAME, .query = $paths, .actions = $actions, .file = reader->file));
      }

paths: node            { $$ = extend(reader, NULL, NULL, $1); }
     | paths ',' node  { $$ = extend(reader, $1, NULL, $3); }
     | paths edge node { $$ = extend(reader, $1, $2, $3); }

path: node edge node { $$ = extend(reader, extend(reader, NULL, NULL, $1), $2, $3); }
    | path edge node { $$ = extend(reader, $1, $2, $3); }

node: '(' NAME ')'                    { $$ = NEW(rule_node, .name = $2); }
    | '(' NAME ':' kinds wildcard ')' { $$ = NEW(rule_node, .name = $2, .kinds = $4, .wildcard = $5.text); }
    | '(' ':' kinds wildcard ')'      { $$ = NEW(rule_node, .name.place = @1, .kinds = $3, .wildcard = $4.text); }

kinds: NAME           { $$ = (rule_words){0}; VEC_PUSH(MEMORY, $$, $1); }
     | kinds '|' NAME { $$ = $1; VEC_PUSH(MEMORY, $$, $3); }

wildcard: %empty { $$ = (rule_word){0}; }
        | TEXT

edge: EDGE_TAIL ':' NAME EDGE_HEAD     { $$ = NEW(rule_edge, .name = $3); }
    | EDGE_TAIL ':' NAME '*' EDGE_HEAD { $$ = NEW(rule_edge, .name = $3, .closure = true); }

where: %empty    { $$ = NULL; }
     | WHERE any { $$ = $2; }

any: all
   | any OR all { $$ = join(reader, CONDITION_ANY, $1, $3); }

all: factor
   | all AND factor { $$ = join(reader, CONDITION_ALL, $1, $3); }

factor: primary
      | NOT primary { $$ = NEW(rule_condition, .kind = CONDITION_NOT); VEC_PUSH(MEMORY, $$->parts, $2); }

primary: '(' any ')'          { $$ = $2; }
       | path                 { $$ = NEW(rule_condition, .kind = CONDITION_PATH, .path = $1); }
       | fact                 { $$ = NEW(rule_condition, .kind = CONDITION_FACT, .left = $1); }
       | term LIKE term       { $$ = NEW(rule_condition, .kind = CONDITION_LIKE, .left = $1, .right = $3); }
       | term MATCHES TEXT    { $$ = NEW(rule_condition, .kind = CONDITION_MATCHES, .left = $1, .source = $3); }
       | term COMPARISON term {
             $$ = NEW(rule_condition, .kind = CONDITION_COMPARE, .left = $1, .orders = $2, .right = $3);
         }

fact: NAME '.' NAME { $$ = NEW(rule_term, .kind = TERM_FACT, .word = $1, .member = $3); }
    | NAME '.' NAME '(' NUMBER ')' {
          $$ = NEW(rule_term, .kind = TERM_FACT, .word = $1, .member = $3, .indexed = true, .number = $5);
      }

term: fact
    | NAME      { $$ = NEW(rule_term, .kind = TERM_NODE, .word = $1, .type = TYPE_NODE); }
    | THRESHOLD { $$ = NEW(rule_term, .kind = TERM_THRESHOLD, .word.place = @1, .type = TYPE_DURATION); }
    | TEXT      { $$ = NEW(rule_term, .word = $1, .type = TYPE_TEXT); }
    | NUMBER    { $$ = NEW(rule_term, .word.place = @1, .number = $1, .type = TYPE_NUMBER); }
    | DURATION  { $$ = NEW(rule_term, .word.place = @1, .number = $1, .type = TYPE_DURATION); }

terms: term           { $$ = (rule_terms){0}; VEC_PUSH(MEMORY, $$, $1); }
     | terms ',' term { $$ = $1; VEC_PUSH(MEMORY, $$, $3); }

action: NAME '(' terms ')' { $$ = (rule_action){.name = $1, .arguments = $3}; }

actions: action             { $$ = (rule_actions){0}; VEC_PUSH(MEMORY, $$, $1); }
       | actions ',' action { $$ = $1; VEC_PUSH(MEMORY, $$, $3); }

%%

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, rule_reader *reader)
{
    (void)scanner;
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    rule_words choices = {0};
    for (int i = 0; i < count; i++)
        VEC_PUSH(MEMORY, choices, (rule_word){.text = yysymbol_name(expected[i])});
    rules_fail(reader->file, *yypcontext_location(context), "expected %s", rules_list(MEMORY, choices));
    return 0;
}
