/* The name of each Level<N, T>::go is twice as long as that of its caller. */
template <class Left, class Right> struct Pair {
};

template <int N, class T> struct Level {
    static int go()
    {
        return Level<N - 1, Pair<T, T>>::go() + 1;
    }
};

template <class T> struct Level<0, T> {
    static int go()
    {
        return 0;
    }
};

/* Only the innermost arguments tell these two apart. */
int main()
{
    return Level<40, int>::go() - Level<40, char>::go();
}
