// Templates, a constructor, a lambda and an exception, with no header to slow the compiler down.
namespace shop
{
inline namespace v2
{
template <typename Item> struct Basket {
    explicit Basket(Item first) : total(first)
    {
    }
    ~Basket()
    {
        total = 0;
    }
    void add(Item item)
    {
        if (item < 0)
            throw item;
        total = total + item;
    }
    volatile Item total;
};
} // namespace v2
} // namespace shop

// NOLINTNEXTLINE(bugprone-exception-escape): clang takes the lambda for a call.
int main(int count, char **)
{
    shop::Basket<int> basket(1);
    auto add = [&](int item) { basket.add(item); };
    try {
        add(count);
        add(-count);
    } catch (...) {
        return 0;
    }
    return 1;
}
