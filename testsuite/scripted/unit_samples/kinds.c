/* Each site here depends on functions of kinds_library.c. */
#include <stdio.h>

typedef struct {
    unsigned kind : 3;
    int offset : 11;
    union {
        float real;
        unsigned bits;
    } as;
    long double scale;
} shape;

shape make_shape(int n);
double measure(shape one);
const char *name_of(int n);
void report(int n);
int through_scratch(int n), last_scratch(void), median(int n), checked(int n);
long paths(int right, int down);

enum { COUNT = 200 };
static double measures[COUNT];
static const char *names[COUNT];
static int numbers[COUNT];

static void use_shapes(void)
{
    for (int i = 0; i < COUNT; i++)
        measures[i] = measure(make_shape(i));
}

static void use_names(void)
{
    for (int i = 0; i < COUNT; i++)
        names[i] = name_of(i);
}

static void use_output(void)
{
    for (int i = 0; i < COUNT; i++)
        report(i);
}

static void use_scratch(void)
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = through_scratch(i);
}

static void use_sorting(void)
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] += median(i);
}

__attribute__((noinline)) static long use_recursion(void)
{
    return paths(9, 9);
}

static void use_failure(void)
{
    for (int i = 0; i < COUNT; i++)
        printf("%d\n", checked(i));
}

/* No site of its own may start these early. */
__attribute__((no_parallelise)) int main(void)
{
    use_shapes();
    use_names();
    use_output();
    use_scratch();
    use_sorting();
    printf("%ld %d\n", use_recursion(), last_scratch());
    for (int i = 0; i < COUNT; i++)
        printf("%a %s %d %d\n", measures[i], names[i], names[i] == name_of(i), numbers[i]);
    use_failure();
    return 0;
}
