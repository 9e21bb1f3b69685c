/* The library table, fitted to calls. */
#include "graph/library.h"

#include "fixture.h"

static const library_call *describe(const char *declaration, const char *format, const char *arguments)
{
    g_autofree char *text = g_strdup_printf("object @format static size 64 constant text \"%s\"\n"
                                            "function $f(%%p:ptr, %%q:ptr, %%n:u64, %%x:f32):void\n"
                                            "b0:\n call $callee(%s)\n return\n"
                                            "function $callee():void %s\n",
                                            format, arguments, declaration);
    ir_unit *unit = parse_parts("", text);
    return library_describe(unit->memory, function_named(unit, "f")->stmts.at[0]);
}

/* Such as "w0=arg2" for every byte of as many as argument 2 says, or "r1<4" for some of four bytes. */
static char *spell_accesses(const library_call *described)
{
    GString *out = g_string_new("");
    VEC_EACH(access, described->accesses) {
        g_string_append_printf(out, "%s%s%s%d%c", out->len ? " " : "", access.reads ? "r" : "",
                               access.writes ? "w" : "", access.argument, access.whole ? '=' : '<');
        if (access.extent == EXTENT_FIXED)
            g_string_append_printf(out, "%d", access.bytes);
        g_string_append(out, access.extent == EXTENT_STRING    ? "str"
                             : access.extent == EXTENT_UNKNOWN ? "?"
                                                               : "");
        if (access.size >= 0)
            g_string_append_printf(out, "arg%d", access.size);
        if (access.count >= 0)
            g_string_append_printf(out, "*arg%d", access.count);
    }
    return g_string_free(out, FALSE);
}

static const struct {
    const char *symbol, *format, *arguments;
    library_role role;
    const char *accesses;
} known[] = {
    {"sqrtl", "", "%x", LIBRARY_COMPUTES, ""},
    {"sincosf", "", "%x, %p, %q", LIBRARY_COMPUTES, "w1=4 w2=4"},
    {"lgamma", "", "%x", LIBRARY_ORDERED, ""},
    {"memcpy", "", "%p, %q, %n", LIBRARY_COMPUTES, "w0=arg2 r1=arg2"},
    {"strcat", "", "%p, %q", LIBRARY_COMPUTES, "rw0<? r1=str"},
    {"strtol", "", "%p, %q, 10:i32", LIBRARY_COMPUTES, "r0<str w1<8"},
    {"__isoc23_strtol", "", "%p, 0:ptr, 10:i32", LIBRARY_COMPUTES, "r0<str"},
    {"qsort", "", "%p, %n, 8:u64, %q", LIBRARY_COMPUTES, "rw0<arg2*arg1"},
    {"fwrite_unlocked", "", "%p, 1:u64, %n, %q", LIBRARY_OUTPUT, "r0<arg1*arg2"},
    {"__fread_chk", "", "%p, %n, 1:u64, %n, %q", LIBRARY_INPUT, "w0<arg2*arg3"},
    {"fflush", "", "%p", LIBRARY_OUTPUT, ""},
    {"fflush", "", "0:ptr", LIBRARY_ORDERED, ""},
    {"printf", "100%% %-*ld %s", "@format, 3:i32, %n, %p", LIBRARY_OUTPUT, "r0<str r3<str"},
    {"printf", "%.*s %.3s %ls", "@format, 3:i32, %p, %q, %p", LIBRARY_OUTPUT, "r0<str r2<strarg1 r3<3 r4<?"},
    {"printf", "%s%d", "@format{2}, 3:i32", LIBRARY_OUTPUT, "r0<str"},
    {"__snprintf_chk", "%s", "%p, %n, 1:i32, %n, @format, %q", LIBRARY_COMPUTES, "w0<arg1 r4<str r5<str"},
    {"__isoc99_scanf", "%hhd %*d %lf %9[^]%] %s %n", "@format, %p, %p, %p, %p, %p", LIBRARY_INPUT,
     "r0<str w1<1 w2<8 w3<10 w4<? w5<4"},
    {"_Znam", "", "%n", LIBRARY_ALLOCATES, ""},
    {"__assert_fail", "", "%p, %p, 1:u32, %p", LIBRARY_EXITS, ""},
    {"_ZSt20__throw_length_errorPKc", "", "%p", LIBRARY_JUMPS, ""},
};

START_TEST(describes)
{
    g_autofree char *declaration = g_strdup_printf("symbol \"%s\" from_system", known[_i].symbol);
    const library_call *described = describe(declaration, known[_i].format, known[_i].arguments);
    ck_assert_ptr_nonnull(described);
    ck_assert_int_eq(described->role, known[_i].role);
    g_autofree char *accesses = spell_accesses(described);
    ck_assert_str_eq(accesses, known[_i].accesses);
}
END_TEST

static const struct {
    const char *declaration, *format, *arguments;
} unknown[] = {
    {"symbol \"strlen\"", "", "%p"},
    {"symbol \"strlen\" builtin\nb0:\n return", "", "%p"},
    {"symbol \"expect\" from_system", "", "%n, %n"},
    {"symbol \"memcpy\" builtin", "", "%p, %q"},
    {"symbol \"pthread_mutex_lock\" from_system", "", "%p"},
    {"symbol \"setvbuf\" from_system", "", "%p, %q, 0:i32, %n"},
    {"symbol \"lgamma\" builtin\nobject @signgam imported size 4 symbol \"signgam\"", "", "%x"},
    {"symbol \"printf\" builtin", "", "%p"},
    {"symbol \"printf\" builtin", "%n", "@format, %p"},
    {"symbol \"printf\" builtin", "%m", "@format"},
    {"symbol \"printf\" builtin", "%1$s", "@format, %p"},
    {"symbol \"printf\" builtin", "%s %s", "@format, %p"},
    {"symbol \"printf\" builtin", "%", "@format, %p"},
    {"symbol \"scanf\" builtin", "%ms", "@format, %p"},
    {"symbol \"scanf\" builtin", "%[abc", "@format, %p"},
};

START_TEST(refuses)
{
    ck_assert_ptr_null(describe(unknown[_i].declaration, unknown[_i].format, unknown[_i].arguments));
}
END_TEST

START_TEST(fortified_output)
{
    const library_call *described =
        describe("symbol \"__fprintf_chk\" builtin", "%p", "%p, 1:i32, @format, %q");
    ck_assert(described->may_abort && described->spells_pointers && described->uninterruptible);
    ck_assert_int_eq(described->stream, 0);
    ck_assert_int_eq(described->subject, 2);
    ck_assert_int_eq(described->output, OUTPUT_FORMAT);
    ck_assert_int_eq(described->callback, -1);
}
END_TEST

START_TEST(disposers)
{
    const library_call *zeroed = describe("symbol \"calloc\" builtin", "", "%n, %n");
    ck_assert(zeroed->zeroes);
    ck_assert_str_eq(zeroed->disposer, "free");
    ck_assert_str_eq(describe("symbol \"_ZdlPvm\" from_system", "", "%p, %n")->disposer, "_ZdlPv");
    ck_assert_ptr_null(describe("symbol \"alloca\" builtin", "", "%n")->disposer);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("calls");
    tcase_add_loop_test(cases, describes, 0, G_N_ELEMENTS(known));
    tcase_add_loop_test(cases, refuses, 0, G_N_ELEMENTS(unknown));
    tcase_add_test(cases, fortified_output);
    tcase_add_test(cases, disposers);
    return run_cases("library", cases);
}
