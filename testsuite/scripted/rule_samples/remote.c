/* Redis commands that can share a round trip, and some that cannot. Usage: remote SOCKET keep|lose */
#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *text(const redisReply *reply)
{
    if (!reply) {
        fputs("lost the server\n", stderr);
        exit(3);
    }
    return reply->str ? reply->str : "-";
}

static void fill(redisContext *db, int count)
{
    for (int i = 0; i < count; i++)
        freeReplyObject(redisCommand(db, "SET key:%d key:%d", i, (i * 7 + 1) % count));
}

static void ask(redisContext *db, int i)
{
    redisReply *first = (redisReply *)redisCommand(db, "GET key:%d", i);
    redisReply *second = (redisReply *)redisCommand(db, "GETSET key:%d key:%d", i + 1, i);
    redisReply *third = (redisReply *)redisCommand(db, "GET key:%d", i + 1);
    redisReply *chased = (redisReply *)redisCommand(db, "GET %s", text(first));
    printf("%s %s %s %s\n", text(first), text(second), text(third), text(chased));
    redisReply *all[] = {first, second, third, chased};
    for (int j = 0; j < 4; j++)
        freeReplyObject(all[j]);
}

static void lose_server(redisContext *db)
{
    redisReply *before = (redisReply *)redisCommand(db, "GET key:1");
    redisReply *quit = (redisReply *)redisCommand(db, "QUIT");
    redisReply *after = (redisReply *)redisCommand(db, "GET key:2");
    printf("%s %s\n", text(before), text(quit));
    puts(text(after));
}

int main(int argc, char **argv)
{
    redisContext *db = argc > 2 ? redisConnectUnix(argv[1]) : NULL;
    if (!db || db->err)
        return 2;
    signal(SIGPIPE, SIG_IGN);
    fill(db, 1000);
    for (int i = 0; i < 100; i++)
        ask(db, i);
    if (strcmp(argv[2], "lose") == 0)
        lose_server(db);
    redisFree(db);
    return 0;
}
