/* Redis commands that can share a round trip, and some that cannot. Usage: remote SOCKET SHAPE */
#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ASK(...) ((redisReply *)redisCommand(__VA_ARGS__))

enum { COUNT = 128 };
static redisContext *shared, *second;

static const char *text(const redisReply *reply)
{
    if (!reply) {
        fputs("lost the server\n", stderr);
        exit(3);
    }
    return reply->str ? reply->str : "-";
}

static void show(redisReply *reply)
{
    puts(text(reply));
    freeReplyObject(reply);
}

static void fill(redisContext *db)
{
    for (int i = 0; i < COUNT; i++)
        freeReplyObject(ASK(db, "SET key:%d %d", i, (i * 7 + 1) % COUNT));
}

static void successive(redisContext *db)
{
    redisReply *first = ASK(db, "GET key:1");
    redisReply *swapped = ASK(db, "GETSET key:2 %d", 5);
    redisReply *third = ASK(db, "GET key:2");
    show(ASK(db, "GET key:%s", text(first)));
    show(first);
    show(swapped);
    show(third);
}

static void printing(redisContext *db)
{
    for (int i = 0; i < COUNT; i++)
        show(ASK(db, "GET key:%d", i));
}

static long length_of(redisContext *db, int key)
{
    redisReply *reply = ASK(db, "GET key:%d", key);
    long length = (long)strlen(text(reply));
    freeReplyObject(reply);
    return length;
}

static void wrapped(redisContext *db)
{
    for (int i = 0; i < COUNT; i += 2)
        printf("%ld\n", length_of(db, i) * 10 + length_of(db, i + 1));
}

static void printing_changes(redisContext *db)
{
    for (int i = 0; i < COUNT; i++)
        show(ASK(db, "GETSET key:%d 0", i));
}

static void summing(redisContext *db)
{
    long long sum = 0;
    for (int i = 0; i < COUNT; i++) {
        redisReply *reply = ASK(db, "INCR key:%d", i % 5);
        if (!reply)
            exit(3);
        if (reply->integer % 3 == 0)
            sum += reply->integer;
        freeReplyObject(reply);
    }
    printf("%lld\n", sum);
}

static void nested(redisContext *db)
{
    for (int row = 0; row < COUNT / 4; row++)
        for (int column = 0; column < 4; column++) {
            char key[32];
            snprintf(key, sizeof key, "key:%d", column * 4 + row);
            redisReply *reply = ASK(db, "MGET %s key:0", key);
            for (size_t i = 0; reply && i < reply->elements; i++)
                printf("%s %s\n", key, reply->element[i]->str);
            freeReplyObject(reply);
        }
}

/* Every sixteenth key is the reply before it. */
static void branching(redisContext *db)
{
    int key = 0;
    for (int i = 1; i <= COUNT; i++) {
        redisReply *reply = ASK(db, "INCR key:%d", key);
        key = i;
        if (i % 16 == 0)
            key = (int)reply->integer % COUNT;
        freeReplyObject(reply);
    }
}

static void chasing(redisContext *db)
{
    static int keys[COUNT + 1];
    for (int i = 0; i < COUNT; i++) {
        redisReply *reply = ASK(db, "INCR key:%d", keys[i]);
        keys[i + 1] = (int)reply->integer % COUNT;
        freeReplyObject(reply);
    }
}

static void searching(redisContext *db)
{
    for (int i = 0;; i++) {
        redisReply *reply = ASK(db, "GET key:%d", i);
        int found = !strcmp(text(reply), "61");
        show(reply);
        if (found)
            break;
    }
}

static void stopping(redisContext *db)
{
    for (int i = 0; i < COUNT; i++) {
        redisReply *reply = ASK(db, "INCR key:%d", i);
        long long value = reply->integer;
        freeReplyObject(reply);
        if (value == 72)
            break;
    }
}

/* The name after the last that it asks for cannot be read. */
static void fenced(redisContext *db)
{
    static const char *names[] = {"key:1", "key:2", "absent", (const char *)8};
    for (int i = 0; i < 4; i++) {
        redisReply *reply = ASK(db, "GET %s", names[i]);
        int is_absent = !reply->str;
        show(reply);
        if (is_absent)
            break;
    }
}

__attribute__((noinline)) static void reset(int key)
{
    freeReplyObject(ASK(shared, "SET key:%d 0", key));
}

static void interleaved(redisContext *db)
{
    for (int i = 0; i < COUNT; i++) {
        show(ASK(db, "GET key:%d", i));
        if (i % 32 == 0)
            reset(i + 1);
    }
}

static void alternating(redisContext *db)
{
    for (int i = 0; i < COUNT; i++)
        freeReplyObject(ASK(i % 32 ? db : second, "APPEND key:0 %d", i));
}

/* Another process could be waiting for each count, to read what was stored before it. */
static void announcing(redisContext *db)
{
    int *board = (int *)mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < COUNT; i++) {
        *board = i;
        freeReplyObject(ASK(db, "INCR key:0"));
    }
}

static void malformed(redisContext *db)
{
    redisReply *stored = ASK(second, "SET key:0 kept");
    redisReply *refused = ASK(second, "GET %q");
    printf("%d %d %d\n", !stored, !refused, db->err);
    freeReplyObject(stored);
}

static void losing(redisContext *db)
{
    for (int i = 0; i < COUNT; i++) {
        if (i == 100)
            freeReplyObject(ASK(db, "QUIT"));
        show(ASK(db, "GET key:%d", i));
    }
}

/* hiredis keeps each command that it is given after the loss. */
static void persisting(redisContext *db)
{
    freeReplyObject(ASK(db, "QUIT"));
    puts("quit");
    fill(db);
    printf("%d\n", strlen(db->obuf) < (size_t)COUNT * 100);
}

// clang-format off
#define SHAPE(name) {#name, name}
// clang-format on
static const struct {
    const char *name;
    void (*run)(redisContext *);
} shapes[] = {SHAPE(fill),        SHAPE(successive), SHAPE(printing),  SHAPE(printing_changes),
              SHAPE(summing),     SHAPE(nested),     SHAPE(branching), SHAPE(chasing),
              SHAPE(searching),   SHAPE(stopping),   SHAPE(fenced),    SHAPE(interleaved),
              SHAPE(alternating), SHAPE(malformed),  SHAPE(losing),    SHAPE(persisting),
              SHAPE(announcing),  SHAPE(wrapped)};

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    shared = redisConnectUnix(argv[1]);
    second = redisConnectUnix(argv[1]);
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (!strcmp(shapes[i].name, argv[2]))
            shapes[i].run(shared);
    show(ASK(shared, "ECHO end"));
    return 0;
}
