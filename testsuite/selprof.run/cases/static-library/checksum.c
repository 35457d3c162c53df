/* The archive member that holds the selected functions. */
static unsigned fold(unsigned sum, char c)
{
    return sum * 17 + (unsigned char)c;
}

unsigned checksum(const char *text)
{
    unsigned sum = 0;
    while (*text)
        sum = fold(sum, *text++);
    return sum;
}
