/* Built without exceptions. With LTO, one passes only because this is inlined into C++. */
int relay(void (*next)(void))
{
    next();
    return 1;
}
