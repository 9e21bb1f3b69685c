// Usage: each_kind MEANS ITERATION [caught]. A loop fails in that iteration. Whoever looks afterwards must
// see exactly the earlier iterations' stores and output. With `caught`, a fatal signal leads to exit().
#include "../../run/mix.h"

#include <cassert>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <pthread.h>
#include <stdexcept>

namespace
{

enum { COUNT = 48 };
enum Means { EXIT, ABORT, ASSERT, SEGV, DIVIDE, OVERFLOW, LONGJMP, PTHREAD_EXIT, THROW, NOEXCEPT };

u64 cells[COUNT];
jmp_buf recovery;

void show()
{
    printf("cells %lx\n", digest(cells, COUNT));
    fflush(stdout);
}

struct Farewell {
    ~Farewell()
    {
        show();
    }
};

struct Block {
    u64 *words = static_cast<u64 *>(calloc(2, sizeof(u64)));
    ~Block()
    {
        free(words);
    }
};

u64 descend(u64 depth)
{
    return depth ? mix(descend(depth + 1), 1) ^ depth : 0;
}

void complain(bool really)
{
    if (really)
        throw std::runtime_error("fatal");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the sample is meant to terminate.
void complain_in_vain(bool really) noexcept
{
    complain(really);
}

u64 convert(int i, int fatal, int how, const u64 *nowhere)
{
    Block block;
    u64 x = block.words[0] = mix(i, 20000);
    if (i != fatal)
        return x;
    if (how == EXIT)
        exit(3);
    if (how == ABORT)
        abort();
    assert(how != ASSERT);
    if (how == PTHREAD_EXIT)
        pthread_exit(nullptr);
    complain(how == THROW);
    complain_in_vain(how == NOEXCEPT);
    return how == SEGV ? *nowhere : how == OVERFLOW ? descend(1) : x / (how - DIVIDE);
}

u64 check(u64 x, bool jumps)
{
    if (jumps)
        longjmp(recovery, 1);
    return x;
}

__attribute__((noinline)) void convert_all(int fatal, int how, const u64 *nowhere)
{
    for (int i = 0; i < COUNT; i++) {
        cells[i] = check(convert(i, fatal, how, nowhere), i == fatal && how == LONGJMP);
        printf("%d ", i);
        fflush(stdout);
    }
}

void catch_signals()
{
    static char memory[1 << 16];
    stack_t stack = {memory, 0, sizeof memory};
    struct sigaction action = {};
    action.sa_handler = exit;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, nullptr);
    for (int number : {SIGSEGV, SIGFPE, SIGABRT})
        sigaction(number, &action, nullptr);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc > 3)
        catch_signals();
    atexit(show);
    Farewell farewell;
    try {
        if (setjmp(recovery) == 0)
            convert_all(atoi(argv[2]), atoi(argv[1]), reinterpret_cast<u64 *>(argv[argc]));
    } catch (const std::runtime_error &error) {
        puts(error.what());
    }
}
