/* Each iteration has an array whose length varies.
 * parallel: main */
#include "../mix.h"

int main(void)
{
    static u64 results[60];
    for (int i = 0; i < 60; i++) {
        u64 terms[i + 1];
        for (int k = 0; k <= i; k++)
            terms[k] = mix(k + i, 300);
        results[i] = digest(terms, i + 1);
    }
    printf("%lx\n", results[59] ^ results[7]);
    return 0;
}
