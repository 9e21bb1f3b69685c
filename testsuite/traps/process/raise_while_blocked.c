/* SIGUSR1 is blocked during the second batch: the one raised there stays pending until main unblocks it. */
#include <signal.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 digest(const u64 *v, int n)
{
    u64 h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + v[i];
    return h;
}

static volatile sig_atomic_t handled;
static void on_signal(int sig)
{
    handled = 1;
}

static u64 batch(int alert_at)
{
    u64 out[16];
#pragma omp parallel for
    for (int i = 0; i < 16; i++) {
        out[i] = mix(i + alert_at, 800000);
        if (i == alert_at)
            raise(SIGUSR1);
    }
    return digest(out, 16);
}

int main(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, on_signal);
    printf("%lx\n", batch(-1));
    sigprocmask(SIG_BLOCK, &set, NULL);
    printf("%lx\n", batch(12));
    printf("while blocked: %d\n", handled);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    printf("after unblocking: %d\n", handled);
    return 0;
}
