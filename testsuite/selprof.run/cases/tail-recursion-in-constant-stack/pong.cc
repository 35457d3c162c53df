long ping(long left);

long pong(long left)
{
    return ping(left - 1);
}
