/* Damaged rule files are read or refused. PAR_MUTANTS sets how many are tried. */
#include "fixture.h"
#include "rules/syntax.h"

#include <string.h>

static const char *const originals[] = {"patterns.def", "plugin/rules/shipped/checkpoint.rules",
                                        "plugin/rules/shipped/hiredis.rules",
                                        "plugin/rules/shipped/timers.rules"};

static GString *read_original(const char *name)
{
    g_autofree char *path = g_build_filename(getenv("srcdir"), name, NULL);
    g_autofree char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return g_string_new(text);
}

static void damage(GRand *dice, GString *text)
{
    gssize at = g_rand_int_range(dice, 0, (gint32)text->len);
    gssize from = g_rand_int_range(dice, 0, (gint32)text->len);
    gssize length = g_rand_int_range(dice, 1, 40);
    switch (g_rand_int_range(dice, 0, 3)) {
    case 0:
        text->str[at] = (char)g_rand_int(dice);
        break;
    case 1:
        g_string_erase(text, at, MIN(length, (gssize)text->len - at - 1));
        break;
    default:
        g_string_insert_len(text, at, text->str + from, MIN(length, (gssize)text->len - from));
    }
}

START_TEST(a_mutant_is_read_or_refused_by_name)
{
    const char *wanted = getenv("PAR_MUTANTS");
    long count = wanted ? strtol(wanted, NULL, 10) : 500, refused = 0;
    g_autoptr(GRand) dice = g_rand_new_with_seed(_i);
    g_autoptr(GString) original = read_original(originals[_i]);
    for (long n = 0; n < count; n++) {
        g_autoptr(GString) text = g_string_new(original->str);
        for (int changes = g_rand_int_range(dice, 1, 4); changes > 0; changes--)
            damage(dice, text);
        arena *memory = arena_new();
        const rule_file *file = rules_parse(memory, "mutant", text->str, text->len);
        refused += file->error != NULL;
        if (file->error && !strstr(file->error, "mutant"))
            ck_abort_msg("the file is not named in: %s", file->error);
        arena_free(memory);
    }
    ck_assert(refused > 0 && refused < count);
}

int main(void)
{
    TCase *cases = tcase_create("mutants");
    tcase_set_timeout(cases, 0);
    tcase_add_loop_test(cases, a_mutant_is_read_or_refused_by_name, 0, G_N_ELEMENTS(originals));
    return run_cases("rules", cases);
}
