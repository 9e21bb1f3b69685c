/* Only a profile shows that this loop is short. */
int table[64];

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 7 * argc; i++)
        table[i] = table[i + 1] / 3;
    return 0;
}
