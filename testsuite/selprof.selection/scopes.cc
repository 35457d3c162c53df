/* Functions of every kind in one namespace. Each line that defines one ends with a rule for it. */
#include <compare>
#include <concepts>
#include <coroutine>
#include <string>
#include <utility>

/* clang-format off */
namespace app
{
template <class T> int sum(T a, T b) { // app::sum
    auto add = [](auto &&...parts) { return (parts + ...); }; // app::sum<int>(int, int)::*
    return add(a, b);
}
template <class T> int shift(T value) { // app::shift<int>
    auto add = [&]<std::size_t... I>(std::index_sequence<I...>) { return (int(I) + ...) + value; }; // app::shift::*
    return add(std::make_index_sequence<3>{});
}
template <class... T> int nested(T... values) { // app::nested
    return [](auto... outer) { // app::nested::*
        struct Inner { static int get() { return 1; } }; // app::nested::*::Inner::get
        return Inner::get() + (outer + ...);
    }(values...);
}
template <std::integral T> T twice(T value) { return 2 * value; } // app::twice
template <class T> requires(sizeof(T) > 1) T wide(T value) { return value; } // app::wide
template <class T> int trailing(T value) requires std::integral<T> { // app::trailing
    return [value] { return value; }(); // app::trailing::*
}
int generic(std::integral auto value) { return value; } // app::generic
template <class T> auto less(T a, T b) -> decltype(a < b) { return a < b; } // app::less
template <int N> std::enable_if_t<(N > 1 && N < 5), int> ranged() { return N; } // app::ranged<3>
template <class T> auto pick(T) -> int (*)(int) { return nullptr; } // app::pick
std::string tagged() { return "x"; } // app::tagged
auto global = [](int value) { return value; }; // app::global::*
int defaulted(int value = [] { return 1; }()) { return value; } // app::defaulted*

struct Base {
    explicit Base(int value) : value(value) {} // app::Base::Base
    template <class T> explicit operator T *() const { return nullptr; } // app::Base::operator int*
    explicit operator std::string() const { return "x"; } // app::Base::operator std::string
    template <class T> bool operator<(T other) const { return value < other; } // app::Base::operator<
    int operator[](int) && { return value; } // app::Base::operator[]
    auto operator<=>(const Base &other) const { return value <=> other.value; } // app::Base::operator<=>
    friend int befriended(const Base &base) { return base.value; } // app::befriended
    int value;
};
struct Derived : Base {
    using Base::Base;
};
struct {
    int get() { return 1; } // app::*::get()
} unnamed;
unsigned long long operator""_k(unsigned long long value) { return value; } // app::operator""_k

inline namespace v2 { int versioned() { return 2; } } // app::versioned
namespace { int hidden() { return 3; } } // app::hidden

extern "C" int exported() { // app::exported
    return [] { return 4; }(); // app::exported::*
}

struct Task {
    struct promise_type {
        Task get_return_object() { return {}; } // app::Task::promise_type::get*
        std::suspend_never initial_suspend() { return {}; } // app::Task::*::initial_suspend
        std::suspend_never final_suspend() noexcept { return {}; } // app::Task::*::final_suspend
        void return_void() {} // app::Task::promise_type::return_void
        void unhandled_exception() {} // app::Task::promise_type::unhandled_exception
    };
};
Task resumable(int &result) { // app::resumable
    result = [] { return int(tagged().size()); }(); // app::resumable::*
    co_return;
}
} // namespace app
/* clang-format on */

int main(int count, char **)
{
    using namespace app;
    int result = 0;
    resumable(result);
    Derived base(count);
    result += sum(count, count) + shift(count) + nested(1, 2) + twice(1) + wide(1) + generic(1);
    result += less(1, 2) + ranged<3>() + !pick(1) + int(tagged().size()) + global(1) + defaulted();
    result += !static_cast<int *>(base) + int(std::string(base).size()) + (base < 2.0) + Base(1)[0];
    result += std::is_eq(base <=> Base(1)) + befriended(base) + unnamed.get() + int(1_k);
    return result + trailing(1) + versioned() + hidden() + exported() == 0;
}
