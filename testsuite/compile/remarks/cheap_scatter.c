/* Reading each index would take a guard longer than the loop takes.
 * arguments:
 * remark: loop stays sequential: its iterations are too short to be checked
 * no-remark: runs in parallel */
void scatter(int *to, const int *from, const int *places, int count)
{
    for (int i = 0; i < count; i++)
        to[places[i]] = from[i];
}
