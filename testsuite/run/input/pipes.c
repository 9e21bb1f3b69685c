/* Loops over a pipe share what has arrived, and never wait for more while they hold an answer: the other
 * end sends the next questions only when it has all the answers so far.
 * parallel: answer count_until */
#include "../mix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { ROUNDS = 5000, BURSTS = 12 };

__attribute__((noinline)) static void answer(FILE *questions, FILE *answers)
{
    char line[32];
    while (fgets(line, sizeof line, questions) && line[0] != '.') {
        fprintf(answers, "%lx\n", mix(atol(line), ROUNDS));
        fflush(answers);
    }
}

/* Some bursts end in half a line. */
static void ask(int to, FILE *answers)
{
    char text[1024];
    for (int burst = 0; burst < BURSTS; burst++) {
        int count = burst % 3 == 1 ? 1 : 40;
        int size = 0;
        for (int i = 0; i < count; i++)
            size += sprintf(text + size, "%d\n", burst * i);
        size += burst % 2 ? 0 : sprintf(text + size, "12");
        if (write(to, text, size) != size)
            _exit(1);
        while (count-- > 0 && fgets(text, sizeof text, answers))
            fputs(text, stdout);
    }
    fflush(stdout);
    _exit(write(to, ".\n", 2) != 2);
}

static void converse(int asking, int asked)
{
    int back[2];
    if (pipe(back) != 0)
        exit(1);
    fflush(stdout);
    if (fork() == 0)
        ask(asking, fdopen(back[0], "r"));
    answer(fdopen(asked, "r"), fdopen(back[1], "w"));
    wait(NULL);
}

__attribute__((noinline)) static void count_until(FILE *numbers, u64 wanted)
{
    long number = 0;
    while (fscanf(numbers, "%ld", &number) == 1 && mix(number, ROUNDS) != wanted)
        printf("%ld ", ftell(numbers));
    printf("%ld, errno %d\n", number, errno);
}

static void stop_early(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        exit(1);
    for (int i = 0; i < 2000; i++)
        dprintf(ends[1], "%d ", i);
    close(ends[1]);
    FILE *numbers = fdopen(ends[0], "r");
    count_until(numbers, mix(1200, ROUNDS));
    printf("next %c\n", getc(numbers) + getc(numbers) - ' ');
    count_until(numbers, 0);
    printf("eof %d\n", feof(numbers));
}

static void converse_by_terminal(void)
{
    int keyboard = open("/dev/ptmx", O_RDWR | O_NOCTTY);
    int locked = 0;
    struct termios mode;
    if (keyboard < 0 || ioctl(keyboard, TIOCSPTLCK, &locked) != 0)
        exit(1);
    int terminal = ioctl(keyboard, TIOCGPTPEER, O_RDWR | O_NOCTTY);
    if (tcgetattr(terminal, &mode) != 0)
        exit(1);
    mode.c_lflag &= ~ECHO;
    tcsetattr(terminal, TCSANOW, &mode);
    converse(keyboard, terminal);
}

int main(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        return 1;
    converse(ends[1], ends[0]);
    converse_by_terminal();
    stop_early();
    return 0;
}
