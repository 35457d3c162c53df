// Complete, base and deleting variants of constructors and destructors are one
// function, counted once per object. Base initialisation is inside the call.
#include <cstdio>

static int alive;

struct Base {
    Base()
    {
        alive++;
    }
    virtual ~Base()
    {
        alive--;
    }
};

struct Widget : virtual Base {
    explicit Widget(int n) : size(n)
    {
    }
    Widget() : Widget(1)
    {
    }
    ~Widget() override
    {
        alive += size - 1;
    }
    int size;
};

struct Button : Widget {
    Button() : Widget(2)
    {
    }
    ~Button() override
    {
        alive--;
    }
};

int main()
{
    for (int i = 0; i < 3; i++) {
        Widget local;
    }
    for (int i = 0; i < 4; i++) {
        Base *volatile widget = new Widget(1);
        delete widget;
    }
    for (int i = 0; i < 5; i++) {
        Base *volatile button = new Button;
        delete button;
    }
    std::printf("%d\n", alive);
}
