/* remark: loop stays sequential: the write of 'cells\[i\]' at line 8 conflicts with the read of 'cells\[i -
 * 1\]' remark: nothing is known about 'elsewhere', called at line 14; .* par_independent */
void elsewhere(int i);

void chain(unsigned *cells, int count)
{
    for (int i = 1; i < count; i++)
        cells[i] = cells[i - 1] * cells[i - 1] / 3;
}

void opaque(int count)
{
    for (int i = 0; i < count; i++)
        elsewhere(i);
}
