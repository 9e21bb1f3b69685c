/* The ranges of recursive functions, as GCC really presents them with and without optimisation. */
#include "graph/ranges.h"
#include "fixture.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *file;
    struct {
        const char *function, *summary;
    } cases[32];
} source;

/* A range that cannot be bounded is "?". */
static const source sources[] = {
    {"workloads/recursion/mergesort.c",
     {{"merge_sort", "RW[a+24lo, a+24hi) RW[tmp+24lo, tmp+24hi) if -lo+hi-1, -hi+281474976710656"}}},
    {"workloads/recursion/quicksort.c", {{"quicksort", "RW[a+4lo, a+4hi+4) if -lo+hi+1, lo"}}},
    {"workloads/serial/small_recursion.c", {{"sort_hand", "RW[cards, cards+4n) RW[tmp, tmp+4n) if n-1"}}},
    {"traps/alias/recursion_overlapping_halves.c", {{"refine", "RW[v+8lo, v+8hi+8) if -lo+hi-1, lo"}}},
    {"compile/recursion/ranges.c",
     {{"pair_quick", "RW[first, last) RW[first, last) if -first+last, 4 divides -first+last"},
      {"pair_merge",
       "RW[first, last) RW[first, last) RW[buf, -first+last+buf) if -first+last-8, 8 divides -first+last"},
      {"count_quick", "RW[a, a+4n) if -n+281474976710656"},
      {"lomuto", "RW[a+4p, a+4r+4) if -p+r+1, p"},
      {"hoare_guarded", "RW[a+4lo, a+4hi+4) if -lo+hi+1, lo"},
      {"hoare_open", "RW?"},
      {"three_way", "RW[a+4lo, a+4hi+4) if -lo+hi+1, lo, -hi+281474976710656"},
      {"merge_copies", "RW[arr+4l, arr+4r+4) if -l+r, l"},
      {"ping_pong", "RW[b+4lo, b+4hi) RW[4lo+a, 4hi+a) if -lo+hi-1, -hi+2147483647"},
      {"fft", "R? RW[out, out+16n) if n-1, stride"},
      {"swapping_fft", "RW[x, x+16n) RW[t, t+16n) if n-1, -n+281474976710656"},
      {"merge_over_qsort", "RW[a, a+4n) RW[t, t+4n) if n-1, -n+281474976710656"},
      {"insertion_leaves", "RW[a+4lo, a+4hi) if -lo+hi-1, -hi+281474976710656"},
      {"looping_quick", "RW[a+4lo, a+4hi+4) if -lo+hi+1, lo"},
      {"leaves", "W[a+4lo, a+4hi) if -lo+hi-1, lo"},
      {"counted_leaves", "W[a, a+4n) if n-1"},
      {"member_leaves", "RW[t+4lo, t+4hi+4) if -lo+hi, lo"},
      {"bitonic", "RW[a+4lo, a+4lo+4n) if lo, n-1"},
      {"halo", "RW[a+4lo-8, a+4hi+12) if -lo+hi-1, lo"},
      {"mutual", "RW[a, a+2n) if n, -n+281474976710656"},
      {"bad_escape", "RW?"},
      {"bad_drift", "W?"},
      {"bad_wrap", "W?"},
      {"bad_narrow", "W?"},
      {"bad_scan", "RW?"},
      {"bad_callback", "RW?"}}}};

/* `make check` runs this in the build folder, and sets srcdir. GCC cannot dump a plugin's pass alone. */
static void dump_passes(const char *file, const char *level, const char *folder)
{
    g_autoptr(GKeyFile) toolchain = g_key_file_new();
    ck_assert(g_key_file_load_from_file(toolchain, "testsuite/toolchain.ini", G_KEY_FILE_NONE, NULL));
    g_autofree char *compiler = g_key_file_get_value(toolchain, "toolchain", ".c", NULL);
    g_autofree char *path = g_build_filename(g_getenv("srcdir"), "testsuite", file, NULL);
    g_autofree char *quoted_path = g_shell_quote(path);
    g_autofree char *quoted_folder = g_shell_quote(folder);
    g_autofree char *command =
        g_strdup_printf("%s %s -S -o %s/unit.s -fplugin=.libs/libpar.so -fdump-ipa-all %s", compiler, level,
                        quoted_folder, quoted_path);
    int status = 0;
    ck_assert_msg(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL) && status == 0, "%s",
                  command);
}

/* Removes the folder, and returns the IR from among GCC's own notes in the plugin's dump. */
static char *take_ir(const char *folder)
{
    g_autofree char *dump = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".libpar"))
            g_file_get_contents(path, &dump, NULL, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    g_autoptr(GRegex) lines =
        g_regex_new("^(?:object|function) .*\n(?:(?:object |function |b\\d+:|    ).*\n|\n)*+",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    ck_assert(dump && g_regex_match(lines, dump, 0, &match));
    return g_match_info_fetch(match, 0);
}

static ir_unit *lift(const char *file, const char *level)
{
    g_autofree char *folder = g_dir_make_tmp("libpar-ranges-XXXXXX", NULL);
    dump_passes(file, level, folder);
    g_autofree char *text = take_ir(folder);
    ir_unit *unit = parse_unit(text);
    char *printed = arena_printf(unit->memory, "%s", ir_print(unit));
    ck_assert_msg(strcmp(g_strchomp(text), g_strchomp(printed)) == 0, "%s reads back differently", file);
    return unit;
}

static void spell_form(GString *text, const ir_function *function, linear_form form)
{
    size_t start = text->len;
    VEC_EACH(parameter, function->parameters) {
        int64_t factor = form.coefficients[parameter_index];
        if (factor == 1 || factor == -1)
            g_string_append_printf(text, "%c%s", factor < 0 ? '-' : '+', parameter.value->name);
        else if (factor != 0)
            g_string_append_printf(text, "%+" PRId64 "%s", factor, parameter.value->name);
    }
    if (form.constant != 0)
        g_string_append_printf(text, "%+" PRId64, form.constant);
    if (text->str[start] == '+')
        g_string_erase(text, (gssize)start, 1);
}

static void spell_range(GString *text, const ir_function *function, const parameter_range *range)
{
    g_string_append_printf(text, " %s%s%c", range->reads ? "R" : "", range->writes ? "W" : "",
                           range->bounded ? '[' : '?');
    if (!range->bounded)
        return;
    spell_form(text, function, range->low);
    g_string_append(text, ", ");
    spell_form(text, function, range->high);
    g_string_append(text, ")");
}

static void expect(const unit_graph *graph, const ir_function *function, const char *expected)
{
    const range_summary *summary = ranges_of(graph, function);
    ck_assert_msg(summary, "%s has no summary", function->name);
    g_autoptr(GString) text = g_string_new("");
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (summary->ranges[i].reads || summary->ranges[i].writes)
            spell_range(text, function, &summary->ranges[i]);
    VEC_EACH(assumption, summary->assumptions) {
        g_string_append(text, assumption_index == 0 ? " if " : ", ");
        spell_form(text, function, assumption);
    }
    VEC_EACH(multiple, summary->multiples) {
        g_string_append_printf(text, ", %" PRId64 " divides ", multiple.divisor);
        spell_form(text, function, multiple.form);
    }
    ck_assert_msg(strcmp(g_strchug(text->str), expected) == 0, "%s: %s", function->name, text->str);
}

START_TEST(ranges_are_as_expected)
{
    const source *input = &sources[_i / 2];
    ir_unit *unit = lift(input->file, _i % 2 ? "-O2" : "-O0");
    const unit_graph *graph = graph_new(unit);
    for (int i = 0; input->cases[i].function; i++)
        expect(graph, function_named(unit, input->cases[i].function), input->cases[i].summary);
    arena_free(unit->memory);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("sources");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, ranges_are_as_expected, 0, 2 * G_N_ELEMENTS(sources));
    return run_cases("ranges", cases);
}
