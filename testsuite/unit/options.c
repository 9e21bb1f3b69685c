/* The plugin's arguments. */
#include "plan/options.h"
#include "fixture.h"

#include <string.h>

static arena *memory;
static options settings;

static void set_up(void)
{
    memory = arena_new();
    settings = options_default();
}

static void tear_down(void)
{
    arena_free(memory);
}

static const struct {
    const char *value;
    uint64_t nanoseconds;
} thresholds[] = {{"0", 0},       {"0.0s", 0},     {"2", 2000000},       {"2ms", 2000000},
                  {".5", 500000}, {"15us", 15000}, {"1.5s", 1500000000}, {"0.0000001us", 1}};

START_TEST(a_threshold_is_read_in_its_unit)
{
    ck_assert(!settings.threshold_given);
    ck_assert_ptr_null(options_set(memory, &settings, "threshold", thresholds[_i].value));
    ck_assert_uint_eq(settings.threshold_ns, thresholds[_i].nanoseconds);
    ck_assert(settings.threshold_given);
}
END_TEST

static const struct {
    const char *key, *value;
} malformed[] = {{"threshold", NULL},    {"threshold", ""},     {"threshold", "-1"},
                 {"threshold", "1e3"},   {"threshold", "0x10"}, {"threshold", "inf"},
                 {"threshold", "1.2.3"}, {"threshold", "5ns"},  {"threshold", "99999999999s"},
                 {"scope", NULL},        {"scope", "some"},     {"races", "yes"},
                 {"help", "me"}};

START_TEST(a_malformed_value_is_named_and_sets_nothing)
{
    const char *message = options_set(memory, &settings, malformed[_i].key, malformed[_i].value);
    ck_assert_ptr_nonnull(message);
    ck_assert(g_str_has_prefix(message, arena_printf(memory, "malformed argument '%s", malformed[_i].key)));
    ck_assert_ptr_nonnull(strstr(message, arena_printf(memory, "accepted form is %s", malformed[_i].key)));
    ck_assert_uint_eq(settings.threshold_ns, DEFAULT_THRESHOLD_NS);
    ck_assert(!settings.threshold_given && !settings.only_marked && !settings.races && !settings.help);
}
END_TEST

START_TEST(the_last_scope_wins)
{
    ck_assert_ptr_null(options_set(memory, &settings, "scope", "marked"));
    ck_assert(settings.only_marked);
    ck_assert_ptr_null(options_set(memory, &settings, "scope", "all"));
    ck_assert(!settings.only_marked);
}
END_TEST

START_TEST(switches_take_no_value)
{
    ck_assert_ptr_null(options_set(memory, &settings, "races", NULL));
    ck_assert(settings.races && !settings.help);
    ck_assert_ptr_null(options_set(memory, &settings, "help", NULL));
    ck_assert(settings.help);
}
END_TEST

START_TEST(help_and_an_unknown_key_list_every_form)
{
    static const char *const forms[] = {"threshold=NUMBER[us|ms|s]", "scope=all|marked", "races", "help"};
    const char *message = options_set(memory, &settings, "treshold", "%s");
    ck_assert(g_str_has_prefix(message, "unknown argument 'treshold=%s'"));
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        ck_assert_ptr_nonnull(strstr(message, forms[i]));
        ck_assert_ptr_nonnull(strstr(options_help(memory), forms[i]));
    }
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("arguments");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_loop_test(cases, a_threshold_is_read_in_its_unit, 0, G_N_ELEMENTS(thresholds));
    tcase_add_loop_test(cases, a_malformed_value_is_named_and_sets_nothing, 0, G_N_ELEMENTS(malformed));
    tcase_add_test(cases, the_last_scope_wins);
    tcase_add_test(cases, switches_take_no_value);
    tcase_add_test(cases, help_and_an_unknown_key_list_every_form);
    return run_cases("options", cases);
}
