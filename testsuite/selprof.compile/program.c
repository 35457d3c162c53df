/* A small helper that -O2 inlines, a large one that it does not, and a loop. */
static int square(int value)
{
    return value * value;
}

__attribute__((noinline)) int sum_squares(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += square(i);
    return sum;
}

int main(int count, char **arguments)
{
    return sum_squares(count + 3) != 14 || !arguments;
}
